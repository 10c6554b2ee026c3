package dev.manyplay.cli.io;

/** Keeps text as text in an HTML page. */
public final class Html {
  private Html() {}

  /** Escapes text for an element's content or a quoted attribute. */
  public static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }
}
