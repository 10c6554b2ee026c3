package dev.manyplay.cli.positions;

import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.io.TextInput.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The syntax that SGF and GGF have in common: trees in parentheses, of properties like B[f5]. */
final class SgfTrees {
  record Property(String name, String value, long line) {}

  /** The properties of a tree's main line, and the line of the file where it begins. */
  record MainLine(long line, List<Property> properties) {}

  private final TextInput input;
  private Line line = new Line(0, "");
  private int at;
  private long began;

  SgfTrees(TextInput input) {
    this.input = input;
  }

  @Nullable MainLine next() throws IOException {
    if (!findTree()) {
      return null;
    }
    List<Property> properties = new ArrayList<>();
    StringBuilder name = new StringBuilder();
    boolean named = false;
    // The first variation to end is the main line.
    boolean main = true;
    for (int depth = 1; depth > 0; ) {
      char c = read();
      if (c == '[') {
        Property property = new Property(name.toString(), value(), line.number());
        named = true;
        if (main) {
          properties.add(property);
        }
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
        main &= c == '(';
      } else if (Character.isLetterOrDigit(c)) {
        name.setLength(named ? 0 : name.length());
        name.append(Character.toUpperCase(c));
        named = false;
      } else if (c != ';' && !Character.isWhitespace(c) && !Character.isSpaceChar(c)) {
        throw input.error(line.number(), "\"" + c + "\" stands outside a property's brackets");
      }
    }
    return new MainLine(began, properties);
  }

  private boolean findTree() throws IOException {
    while (true) {
      int open = line.text().indexOf('(', at);
      String between = line.text().substring(at, open < 0 ? line.text().length() : open);
      // Game servers put a count before the games of a line.
      if (!between.matches("[\\d\\s\\h;,]*")) {
        throw input.error(line.number(), "there is text outside the parentheses of a game");
      }
      if (open >= 0) {
        at = open + 1;
        began = line.number();
        return true;
      }
      Line next = input.next();
      if (next == null) {
        return false;
      }
      line = next;
      at = 0;
    }
  }

  private String value() throws IOException {
    StringBuilder value = new StringBuilder();
    for (char c = read(); c != ']'; c = read()) {
      value.append(c == '\\' ? read() : c);
    }
    return value.toString().strip();
  }

  private char read() throws IOException {
    if (at < line.text().length()) {
      return line.text().charAt(at++);
    }
    Line next = input.nextRaw();
    if (next == null) {
      throw input.error(began, "the file ends in the middle of this game");
    }
    line = next;
    at = 0;
    return '\n';
  }
}
