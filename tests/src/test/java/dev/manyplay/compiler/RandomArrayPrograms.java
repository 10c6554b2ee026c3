package dev.manyplay.compiler;

import java.util.SplittableRandom;

/**
 * Writes seeded Java programs for the optimizer: stacks, queues, flags and short loops. Values and
 * indexes lie at the edge of what a pass may assume, now on one side and now on the other.
 */
final class RandomArrayPrograms {
  private static final int HELPERS = 2;

  private final SplittableRandom random;
  private int names;
  private int callable;

  private RandomArrayPrograms(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Returns a class {@code Programs} whose kernel {@code run} has a program for each case. */
  static String source(long seed, int cases) {
    RandomArrayPrograms writer = new RandomArrayPrograms(seed);
    StringBuilder text =
        new StringBuilder(
            """
            class Programs {
              static final int[][] ROWS = {{1, 2}, {0, 19, 7}, {3}, {18, 4, 9, 11}};
              interface Unit { int power(int x); }
              record Near(int reach) implements Unit { public int power(int x) { return x & reach; } }
              record Far(int reach) implements Unit { public int power(int x) { return x / reach; } }
              static final Unit[] UNITS = {new Near(5), new Far(3), new Near(127), new Far(-2)};
              static final class Box { int n; long sum; final int[] few = new int[3]; }
              @dev.manyplay.internal.kernel.Kernel
              static void run(int lane, long[] in, long[] out) {
                int a = (int) in[4 * lane + 1];
                int b = (int) in[4 * lane + 2];
                Box box = new Box();
                int result = switch ((int) in[4 * lane]) {
            """);
    for (int i = 0; i < cases; i++) {
      text.append("case " + i + " -> m" + (HELPERS + i) + "(a, b, box);\n");
    }
    text.append("default -> 0; };\nout[lane] = result + 31 * (box.sum + box.n + box.few[1]);\n}\n");
    for (int i = 0; i < HELPERS + cases; i++) {
      writer.callable = Math.min(i, HELPERS);
      text.append("static int m" + i + "(int a, int b, Box box) {\n");
      for (int count = i < HELPERS ? 2 : 3; count > 0; count--) {
        text.append(writer.statement(i < HELPERS ? 0 : 1));
      }
      text.append("return a * 31 + b;\n}\n");
    }
    return text.append("}\n").toString();
  }

  private String statement(int depth) {
    String template =
        switch (random.nextInt(callable > 0 ? 10 : 7)) {
          case 0 ->
              """
              int[] X = new int[20]; int top@ = %s;
              for (int i@ = a & 7; i@ >= 0; i@--) { %s if (top@ > 2 && (b >> i@ & 1) == 0) a ^= X[--top@]; }
              INNER
              while (top@ > 0) b = b * 3 + X[%s];
              """
                  .formatted(
                      mostly("0", "1"),
                      mostly(
                          "X[top@++] = VALUE;",
                          "X[++top@] = VALUE;",
                          "if (i@ != 2) X[top@] = VALUE; top@++;"),
                      mostly("--top@", "top@--"));
          case 1 ->
              """
              int[] X = new int[24]; int size@ = 0;
              for (int q@ : ROWS[a & 3]) { X[size@] = q@ + VALUE; size@ += %s; }
              for (int i@ = 0; i@ %s size@; i@++) b += X[i@] * (i@ + 1);
              """
                  .formatted(mostly("1", "2"), mostly("<", "<="));
          case 2 ->
              """
              %1$s[] X = new %1$s[18];
              for (int i@ = %2$s; i@ < %3$s; i@++) X[i@] = (%1$s) (i@ == (a & 15) ? VALUE : i@ & 1);
              INNER
              b += X[a & 15] + 3 * X[(b & 1) * 17];
              """
                  .formatted(
                      pick("int", "int", "short", "char", "byte"),
                      mostly("0", "1"),
                      mostly("18", "17"));
          case 3 ->
              """
              boolean[] X = new boolean[%1$s];
              for (int i@ = 0; i@ < (b & 31); i@++) X[(a + i@ * 29 >>> 1) %% %1$s] ^= i@ != 3;
              X[%1$s - 1] = true; X[b & 3] = false;
              INNER
              for (int i@ = 0; i@ < %1$s; i@++) if (X[i@]) a = a * 7 + i@;
              """
                  .formatted(pick("5", "32", "33", "81", "150"));
          case 4 ->
              pick(
                  "for (Unit u@ : UNITS) { a += u@.power(b); if (a % 5 == 0) break; }",
                  "for (int i@ = a & 3; i@ < 5; i@++) { if (i@ == b) continue; box.few[i@ % 3] += VALUE; }",
                  "int[][] X = new int[2][9]; X[a & 1][b & 7] = VALUE; b += X[b & 1][a & 7];");
          case 5 ->
              "if (VALUE %s %s) box.n += VALUE; else { box.sum += a; INNER }"
                  .formatted(pick("<", "<=", "==", "!=", ">"), pick("0", "1", "127", "VALUE"));
          case 6 ->
              mostly(
                  "int c@ = VALUE; if (c@ + 1 > 0 && c@ < 4) box.sum += ROWS[c@].length + box.few[c@ / 2];",
                  "int c@ = VALUE; if (c@ >= 0 && c@ <= 3) box.few[c@] = b;");
          default ->
              "a += m%1$s(%2$s, a, box); if (b > 9) b ^= m%1$s(b, a - b, box); box.n -= m%1$s(a, %3$s, box);"
                  .formatted(random.nextInt(callable), pick("b", "6", "a"), pick("b", "-1", "3"));
        };
    String text = template.replace("X", "x@").replace("@", String.valueOf(names++));
    while (text.contains("VALUE")) {
      text = text.replaceFirst("VALUE", value());
    }
    return "{" + text.replace("INNER", depth > 0 ? statement(depth - 1) : "") + "}\n";
  }

  private String value() {
    String form =
        pick(
            "%s",
            "(%s & 1)",
            "(%s & 2)",
            "(%s & 127)",
            "((%s & 1) + 127)",
            "((%s & 1) + 254)",
            "((%s & 1) + 255)",
            "(-128 - (%s & 1))",
            "(%s >> 24)",
            "(%s >>> 16)",
            "((%s & 1) + 32767)",
            "(%s %% 5)",
            "(%s | 2147483646)",
            "((%s & 3) + 2147483646)",
            "Math.min(%s, 3)");
    return form.formatted(pick("a", "b"));
  }

  private String mostly(String usual, String... others) {
    return random.nextInt(4) > 0 ? usual : pick(others);
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
