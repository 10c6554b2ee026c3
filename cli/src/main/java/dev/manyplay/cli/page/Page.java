package dev.manyplay.cli.page;

import dev.manyplay.cli.io.Html;
import java.util.List;
import java.util.stream.Collectors;

/** The frame and the style of a page. */
public final class Page {
  private static final String FRAME =
      """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>%1$s</title>
      <style>
      :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
      body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
      pre { overflow-x: auto; font-size: 13px }
      text { fill: currentColor; font-size: 12px }
      circle, rect { fill: currentColor }
      polyline { fill: none; stroke: currentColor; stroke-width: 2 }
      .grid { stroke: #8884 }
      .warnings { color: #d55e00 }
      .key { display: inline-block; margin-right: 1.2em }
      .key i { display: inline-block; width: .8em; height: .8em; margin-right: .4em;
        background: currentColor }
      .c0 { color: #0072b2 } .c1 { color: #e69f00 } .c2 { color: #009e73 }
      .c3 { color: #cc79a7 } .c4 { color: #56b4e9 } .c5 { color: #d55e00 }
      </style>
      <h1>%1$s</h1>
      %2$s</html>
      """;

  private Page() {}

  /** Returns a page with a title of plain text and a body of HTML. */
  public static String of(String title, String body) {
    return FRAME.formatted(Html.escape(title), body);
  }

  /** Returns lines of plain text as the items of a list. */
  public static String items(List<String> lines) {
    return lines.stream()
        .map(line -> "<li>" + Html.escape(line) + "</li>")
        .collect(Collectors.joining("\n"));
  }
}
