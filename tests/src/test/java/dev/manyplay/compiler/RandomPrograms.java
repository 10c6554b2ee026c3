package dev.manyplay.compiler;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Writes seeded Java programs with nested loops, labelled jumps, switches, calls, throws, lambdas
 * and boxes.
 */
final class RandomPrograms {
  private static final int HELPERS = 2;

  private final SplittableRandom random;
  private final List<String> loops = new ArrayList<>();
  private int labels;
  private int callable;

  private RandomPrograms(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Returns a class {@code Programs} whose kernel {@code run} has a program for each case. */
  static String source(long seed, int cases) {
    RandomPrograms writer = new RandomPrograms(seed);
    StringBuilder text =
        new StringBuilder(
            """
            import java.util.*;
            import java.util.function.*;
            class Programs {
              record Pair(int x, Integer y) {}
              static final List<Pair> PAIRS = List.of(new Pair(0, 1), new Pair(1, null), new Pair(1, 0));
              static IntUnaryOperator mixer(int k) { return k % 3 == 0 ? Math::abs : x -> x * 3 + k; }
              static Optional<Integer> above(int x, int k) { return Optional.of(x).filter(v -> v > k); }
              static final int[] TABLE = {3, -1, 4, 1, -5, 900, 2, 6};
              static final class Box { int n; boolean flag; final byte[] bytes = new byte[6]; }
              @dev.manyplay.internal.kernel.Kernel
              static void run(int lane, long[] in, long[] out) {
                int a = (int) in[4 * lane + 1];
                long w = in[4 * lane + 2];
                Box box = new Box();
                long result = switch ((int) in[4 * lane]) {
            """);
    for (int i = 0; i < cases; i++) {
      text.append("case " + i + " -> m" + (HELPERS + i) + "(a, w, box);\n");
    }
    text.append("default -> 0; };\nout[lane] = result * 31 + box.n + box.bytes[1];\n}\n");
    for (int i = 0; i < HELPERS + cases; i++) {
      writer.callable = i < HELPERS ? 0 : HELPERS;
      text.append("static long m" + i + "(int a, long w, Box box) {\n")
          .append("int b = (int) (w >> 3); float f = a; int[] cells = new int[5];\n")
          .append(writer.block(i < HELPERS ? 1 : 3))
          .append("return (w * 31 + a) * 31 + b + cells[2] + Float.floatToIntBits(f);\n}\n");
    }
    return text.append("}\n").toString();
  }

  private String block(int depth) {
    StringBuilder text = new StringBuilder();
    for (int count = random.nextInt(2, 4); count > 0; count--) {
      text.append(depth > 0 && random.nextInt(3) > 0 ? compound(depth - 1) : simple()).append('\n');
    }
    return text.toString();
  }

  private String compound(int depth) {
    int kind = random.nextInt(6);
    if (kind == 0) {
      return "if (" + condition(2) + ") {\n" + block(depth) + "}";
    } else if (kind == 1) {
      return "if (" + condition(2) + ") {\n" + block(depth) + "} else {\n" + simple() + "}";
    } else if (kind == 2) {
      return "switch (%s & 7) {\ncase 0: case 5: %s\ncase 1: %s break;\ndefault: %s}"
          .formatted(integer(1), simple(), block(depth), simple());
    }
    String i = "i" + labels++;
    loops.add(i);
    String body = block(depth) + "b += " + i + ";\n";
    loops.remove(i);
    String form =
        switch (kind) {
          case 3 -> "l%1$s: for (int %1$s = 0; %1$s < 4; %1$s++) { %3$s}";
          case 4 -> "{ int %1$s = 0; l%1$s: while (%1$s++ < 5 && %2$s) { %3$s} }";
          default ->
              "{ int %1$s = 0; l%1$s: do { %3$s} while (++%1$s < 2 || (%1$s < 5 && %2$s)); }";
        };
    return form.formatted(i, condition(1), body);
  }

  private String simple() {
    return switch (random.nextInt(12)) {
      case 0, 1 -> "a " + pick("+", "^", "-") + "= " + integer(2) + ";";
      case 2 -> "b = " + integer(2) + ";";
      case 3 -> "w = w * 3 " + pick("+", "^", ">>>", "<<") + " " + integer(1) + ";";
      case 4 -> "f = f " + pick("*", "/", "+", "-") + " (" + integer(1) + " + 0.3f);";
      case 5 -> "cells[" + integer(1) + " & 3] += " + integer(1) + ";";
      case 6 -> "box.n = box.bytes[(a & 3) + 1] -= " + integer(1) + ";";
      case 7 -> "box.flag = " + condition(1) + ";";
      case 8 -> callable == 0 ? "b++;" : "w += m" + random.nextInt(callable) + "(b, w ^ a, box);";
      case 9 ->
          "if ((" + integer(1) + " & 31) == 9) " + pick("return w;", "throw new Error(\"\" + a);");
      default ->
          loops.isEmpty()
              ? "a = a * 5 + 1;"
              : "if (%s) %s l%s;"
                  .formatted(
                      condition(1),
                      pick("break", "continue"),
                      loops.get(random.nextInt(loops.size())));
    };
  }

  private String condition(int depth) {
    return switch (random.nextInt(depth > 0 ? 7 : 4)) {
      case 0 -> "(" + integer(1) + " " + pick("<", "<=", ">", ">=", "!=") + " " + integer(0) + ")";
      case 1 -> "((" + integer(0) + " + a & " + (1 << random.nextInt(4)) + ") == 0)";
      case 2 -> pick("(w > b)", "(f < a)", "!(f >= b)");
      case 3 -> "box.flag";
      default ->
          "(" + condition(depth - 1) + pick(" && ", " || ", " ^ ") + condition(depth - 1) + ")";
    };
  }

  private String integer(int depth) {
    return switch (random.nextInt(depth > 0 ? 11 : 3)) {
      case 0 -> pick("a", "b", "box.n");
      case 1 -> pick("(int) w", "(int) f", "(short) a", "TABLE[b & 7]");
      case 2 -> "(" + random.nextInt(-9, 40) + ")";
      case 3 -> "(" + condition(0) + " ? " + integer(depth - 1) + " : " + integer(depth - 1) + ")";
      case 10 -> throughObjects(integer(depth - 1), integer(0));
      case 4 -> "cells[(" + integer(depth - 1) + " >>> 1) % 5]";
      case 5 -> "(" + integer(depth - 1) + pick(" / ", " % ") + "(" + integer(0) + " + 3))";
      default ->
          "(%s %s %s)"
              .formatted(
                  integer(depth - 1),
                  pick("+", "-", "*", "&", "|", "<<", ">>", ">>>"),
                  integer(depth - 1));
    };
  }

  private String throughObjects(String one, String other) {
    return pick(
            "mixer(%s).andThen(mixer(5)).applyAsInt(%s)",
            "above(%s, %s).map(v -> v ^ box.n).orElse(7)",
            "PAIRS.indexOf(new Pair(%s & 1, above(%s & 3, 0).orElse(null)))",
            "List.of(%s, 4, %s).get(a >>> 1 & 1)")
        .formatted("(int) " + one, "(int) " + other);
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
