package dev.manyplay.internal.check;

import dev.manyplay.internal.game.Simulator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What a check has found: the first example of each kind of fault. */
public final class Findings {
  private static final int LONGEST_HISTORY = 200;

  private final Map<String, String> problems = new LinkedHashMap<>();
  private final Map<String, String> warnings = new LinkedHashMap<>();

  public void problem(String text) {
    problems.putIfAbsent(text, text);
  }

  public void problem(String kind, Supplier<String> text) {
    problems.computeIfAbsent(kind, unused -> text.get());
  }

  public void warning(String text) {
    warnings.putIfAbsent(text, text);
  }

  public void warning(String kind, Supplier<String> text) {
    warnings.computeIfAbsent(kind, unused -> text.get());
  }

  public List<String> problems() {
    return List.copyOf(problems.values());
  }

  public List<String> warnings() {
    return List.copyOf(warnings.values());
  }

  /** Describes an exception, with the line of the rules that it came from. */
  public static String describe(Throwable thrown) {
    StackTraceElement[] stack = thrown.getStackTrace();
    boolean ours = stack.length > 0 && isLibrary(stack[0]) && thrown.getMessage() != null;
    return (ours ? thrown.getMessage() : thrown.toString()) + placeOf(thrown);
  }

  /** Says, on a line of its own, which moves led to a position. */
  static String after(List<String> history) {
    if (history.isEmpty()) {
      return "\nin the starting position";
    }
    return history.size() > LONGEST_HISTORY
        ? "\nafter "
            + history.size()
            + " moves, ending "
            + String.join(" ", history.subList(history.size() - 10, history.size()))
        : "\nafter the moves " + String.join(" ", history);
  }

  /** Returns the innermost line of the user's code on a stack, or nothing. */
  static String placeOf(Throwable thrown) {
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (frame.getClassName().startsWith(Simulator.class.getName())
          || frame.getClassName().startsWith(SurveyCheck.class.getName())
          || frame.getClassName().startsWith(RuleCheck.class.getName())) {
        break;
      }
      if (!isLibrary(frame) && !frame.getClassName().matches("(java|jdk)\\..*")) {
        return " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")";
      }
    }
    return "";
  }

  private static boolean isLibrary(StackTraceElement frame) {
    return frame.getClassName().matches("dev\\.manyplay\\.(internal\\..*|[^.]*)");
  }
}
