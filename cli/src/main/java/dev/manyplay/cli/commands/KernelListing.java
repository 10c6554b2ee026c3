package dev.manyplay.cli.commands;

import dev.manyplay.cli.io.TextInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds the text of a user's Java lines to the kernel's comments, which name them. */
final class KernelListing {
  private static final Pattern PLACE = Pattern.compile("// (\\w+\\.java):(\\d+).*");

  private KernelListing() {}

  /** Quotes from {@code source} and the files beside it. */
  static String withJava(String kernel, Path source) throws IOException {
    Map<String, List<String>> files = new HashMap<>();
    StringBuilder listing = new StringBuilder();
    Matcher place = PLACE.matcher(kernel);
    while (place.find()) {
      List<String> lines = files.get(place.group(1));
      if (lines == null) {
        Path file = source.resolveSibling(place.group(1));
        lines = Files.isRegularFile(file) ? TextInput.readString(file).lines().toList() : List.of();
        files.put(place.group(1), lines);
      }
      int index = Integer.parseInt(place.group(2)) - 1;
      if (index >= 0 && index < lines.size()) {
        // A backslash at the end would make the next line of C part of the comment.
        String java = lines.get(index).strip().replaceFirst("\\\\+$", "");
        place.appendReplacement(listing, "$0: " + Matcher.quoteReplacement(java));
      }
    }
    return place.appendTail(listing).toString();
  }
}
