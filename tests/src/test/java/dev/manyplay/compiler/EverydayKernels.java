package dev.manyplay.compiler;

import dev.manyplay.ExactMath;
import dev.manyplay.internal.kernel.Kernel;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Kernels for {@link Differential} that use lambdas, boxes, optionals, records and constant lists.
 */
@SuppressWarnings({
  "UnnecessaryLambda",
  "UnnecessaryMethodReference",
  "EqualsIncompatibleType",
  "NullAway",
  "UnnecessaryStringBuilder",
  "CompareToZero",
  "IntLongMath"
}) // The exact meaning is under test.
final class EverydayKernels {
  static final int LAMBDAS = 9;
  static final int VALUES = 13;

  private enum Suit {
    CLUBS,
    HEARTS,
    SPADES
  }

  private record Point(int x, int y) {}

  private record Card(String name, Suit suit, float weight, @Nullable Point at) {}

  private record Hand(Card card, long stake) {}

  private interface Rule {
    long apply(long value);

    default Rule then(Rule next) {
      return value -> next.apply(apply(value));
    }
  }

  private static class Counter {
    long total;

    Counter(long total) {
      this.total = total;
    }

    long add(long amount) {
      total = total * 3 + amount;
      return total;
    }
  }

  private static final class Doubler extends Counter {
    Doubler(long total) {
      super(total);
    }

    @Override
    long add(long amount) {
      LongUnaryOperator plain = super::add;
      return plain.applyAsLong(2 * amount);
    }
  }

  private static final List<Integer> COSTS = List.of(5, 1000, -3, 1000, 2);
  private static final List<Integer> STREAMED =
      COSTS.stream().map(cost -> cost == 2 ? null : cost).toList();
  private static final List<List<Point>> PATHS =
      List.of(
          List.of(),
          List.of(new Point(1, 2)),
          List.of(new Point(3, 4), new Point(0, 1), new Point(1, 2)));
  private static final List<Card> CARDS =
      List.of(
          new Card("ace", Suit.CLUBS, 0, null),
          new Card(new StringBuilder("a").append("ce").toString(), Suit.CLUBS, 0, null),
          new Card("ace", Suit.CLUBS, -0f, null),
          new Card("two", Suit.HEARTS, Float.NaN, new Point(1, 2)));
  private static final Object[] MIXED = {
    1, 1L, 'a', true, 1f, 1d, (short) 1, (byte) 1, "ace", null
  };
  private static final Optional<Point> HOME = Optional.of(new Point(2, 1));
  private static final OptionalInt BONUS = OptionalInt.of(7);

  private enum Step {
    ADD(value -> value + 3),
    SQUARE(value -> value * value),
    NEGATE(Math::negateExact),
    SCALE(times(7)),
    HALVE(value -> value / 2) {
      @Override
      long run(long value) {
        return super.run(value) + 1;
      }
    };

    @SuppressWarnings("ImmutableEnumChecker") // A lambda of values.
    private final Rule rule;

    Step(Rule rule) {
      this.rule = rule;
    }

    long run(long value) {
      return rule.apply(value);
    }
  }

  private record Spell(String name, Rule effect) {}

  private static final class Spells {
    static final Rule INVERT = value -> ~value;
    static final Rule SHIFT = value -> value << 3;
    static final Comparator<Integer> BY_PARITY = (x, y) -> (x & 1) - (y & 1);
    static final List<Spell> ALL =
        List.of(
            new Spell("a", value -> 100 / value),
            new Spell("b", times(3)),
            new Spell("c", times(-5)),
            new Spell("d", plus(9)),
            new Spell("e", INVERT),
            new Spell("f", both(value -> value ^ 5, plus(2))),
            new Spell("g", value -> value + 1),
            new Spell("h", value -> value + 2),
            new Spell("i", value -> value + 3),
            new Spell("j", value -> value + 4),
            new Spell("k", value -> value + 5));
    static final Rule[] CARRIED = {null, value -> 1, value -> 2, null};

    static Rule plus(int amount) {
      return value -> value + amount;
    }

    static Rule both(Rule first, Rule second) {
      return value -> first.apply(value) * 3 + second.apply(value);
    }
  }

  /** A workspace with lambdas in its fields. */
  static final class Scorer {
    final LongUnaryOperator early = value -> value * 11;
    final LongUnaryOperator late = value -> value - 11;
  }

  private static Rule times(int factor) {
    return value -> value * factor;
  }

  @Kernel
  static void held(int lane, Scorer scorer, long[] in, long[] out) {
    int a = (int) in[4 * lane + 1];
    long b = in[4 * lane + 2];
    out[lane] =
        switch ((int) in[4 * lane]) {
          case 0 -> Step.values()[a].run(b);
          case 1 -> Spells.ALL.get(a).effect().apply(b);
          case 2 -> (a > 2 ? Spells.INVERT : Spells.SHIFT).then(Spells.SHIFT).apply(b);
          case 3 -> (a > 2 ? scorer.early : scorer.late).applyAsLong(b);
          case 4 -> Spells.BY_PARITY.thenComparing(Comparator.naturalOrder()).compare(a, (int) b);
          default -> Spells.CARRIED[a] == null ? b : -b;
        };
  }

  private EverydayKernels() {}

  @Kernel
  static void lambdas(int lane, long[] in, long[] out) {
    out[lane] =
        lambda(
            (int) in[4 * lane], (int) in[4 * lane + 1], (int) in[4 * lane + 2], in[4 * lane + 3]);
  }

  private static long lambda(int which, int a, int b, long c) {
    switch (which) {
      case 0 -> {
        IntBinaryOperator chosen =
            a > 2 ? Math::max : a < 0 ? (x, y) -> x / y : (x, y) -> x * b + y;
        return chosen.applyAsInt((int) c, b);
      }
      case 1 -> {
        Rule step = value -> value * a + c;
        return step.then(step).then(value -> value ^ b).then(Math::abs).apply(b);
      }
      case 2 -> {
        LongFunction<Counter> make = a % 2 == 0 ? Counter::new : Doubler::new;
        Counter counter = b == 3 ? null : make.apply(c);
        IntToLongFunction bound = counter::add;
        BiFunction<Counter, Integer, Long> unbound = Counter::add;
        return bound.applyAsLong(a) + unbound.apply(counter, b);
      }
      case 3 -> {
        Function<Integer, Integer> next = x -> x == 2 ? null : x + a;
        return next.andThen(next)
            .compose(Function.<Integer>identity())
            .andThen(Integer::longValue)
            .apply(b);
      }
      case 4 -> {
        Comparator<Point> order =
            Comparator.comparingInt(Point::x)
                .thenComparing(Point::y, Comparator.reverseOrder())
                .thenComparingLong(p -> c);
        Comparator<Suit> suits = Comparator.naturalOrder();
        return (c > 2 ? order.reversed() : order).compare(new Point(a % 2, b), new Point(b % 2, a))
                * 10L
            + suits.compare(Suit.values()[a], Suit.HEARTS);
      }
      case 5 -> {
        Predicate<Integer> small = x -> x < b;
        IntPredicate odd = x -> (x & 1) != 0;
        return (small.negate().or(x -> x == c).test(a) ? 1 : 0)
            + (odd.and(small::test).test(a) ? 2 : 0);
      }
      case 6 -> {
        long[] sum = {c};
        for (int i = 0; i < (a & 7); i++) {
          int turn = i;
          COSTS.forEach(cost -> sum[0] = sum[0] * 31 + cost * turn + b);
        }
        return sum[0];
      }
      case 7 -> {
        IntUnaryOperator[] table = {x -> x + a, x -> -x, Integer::bitCount, null};
        Object any = table[b];
        return (any instanceof Rule ? 100 : any instanceof IntUnaryOperator ? 200 : 0)
            + table[a & 3].applyAsInt((int) c);
      }
      default -> {
        ToLongFunction<Integer> cost = COSTS::get;
        IntToDoubleFunction widened = Long::valueOf;
        BiFunction<Integer, Integer, Integer> sum = Integer::sum;
        return cost.applyAsLong(a) + (long) widened.applyAsDouble(b) + sum.apply(a, b);
      }
    }
  }

  @Kernel
  static void values(int lane, long[] in, long[] out) {
    out[lane] =
        value((int) in[4 * lane], (int) in[4 * lane + 1], (int) in[4 * lane + 2], in[4 * lane + 3]);
  }

  private static long value(int which, int a, int b, long c) {
    switch (which) {
      case 0 -> {
        Integer one = a == 4 ? null : Integer.valueOf(a);
        Integer other = b;
        other++;
        return one.compareTo(other)
            + (one.equals(other) ? 10 : 0)
            + 100L * Long.valueOf(c).hashCode()
            + other.byteValue();
      }
      case 1 -> {
        Object made =
            switch (b & 7) {
              case 0 -> (Object) a;
              case 1 -> (Object) (long) a;
              case 2 -> (Object) (char) (96 + a);
              case 3 -> (Object) (a > 0);
              case 4 -> (Object) (float) a;
              case 5 -> (Object) (double) a;
              default -> (Object) (short) a;
            };
        long found = made instanceof Number number ? number.longValue() << 10 : made.hashCode();
        for (int i = 0; i < MIXED.length; i++) {
          found += Objects.equals(MIXED[i], made) ? 1 << i : 0;
        }
        return found;
      }
      case 2 -> {
        return (Integer) MIXED[a] + (long) b;
      }
      case 3 -> {
        Optional<Point> at = a > 1 ? Optional.of(new Point(a, b)) : a < 0 ? HOME : Optional.empty();
        return at.filter(p -> p.y() != 2)
                    .map(p -> p.x() == 3 ? null : p.x() + p.y())
                    .or(() -> Optional.ofNullable(c > 3 ? 9 : null))
                    .orElseGet(() -> -b)
                * 2L
            + (at.equals(HOME) ? 1 : 0);
      }
      case 4 -> {
        OptionalInt bonus = a > 2 ? OptionalInt.of(b) : a > 0 ? BONUS : OptionalInt.empty();
        return b > 3 ? bonus.getAsInt() : bonus.orElse(-1) + OptionalLong.of(c).orElseThrow();
      }
      case 5 -> {
        Card card =
            new Card(
                a > 2 ? "two" : "ace",
                Suit.values()[a > 2 ? 1 : 0],
                a > 2 ? (float) b * 0 / 0 : (float) b * 0,
                a > 2 ? new Point(1, b) : null);
        return CARDS.indexOf(card) * 10L + CARDS.lastIndexOf(card);
      }
      case 6 -> {
        Object other = c == 1 ? null : c == 2 ? "ace" : new Hand(CARDS.get(b & 3), b >> 2);
        return (new Hand(CARDS.get(a & 3), a >> 2).equals(other) ? 1 : 0) + 2L * b;
      }
      case 7 -> {
        return COSTS.get(a) + (long) COSTS.indexOf(b * 500) * COSTS.size();
      }
      case 8 -> {
        Integer wanted = b == 0 ? null : Integer.valueOf(b);
        return (a > 1 ? COSTS : STREAMED).indexOf(wanted) + 10L * a;
      }
      case 9 -> {
        long sum = PATHS.get(a).isEmpty() ? 1 : 0;
        for (List<Point> path : PATHS) {
          for (Point p : path) {
            sum = sum * 7 + p.x() * (long) a + (path.contains(new Point(b, b + 1)) ? p.y() : 0);
          }
        }
        return sum;
      }
      case 10 -> {
        long sum = 0;
        for (int i = 0; i < 3; i++) {
          for (Point p :
              List.of(new Point(a + i, b), new Point(b, i), b == 5 ? null : new Point(i, i))) {
            sum = sum * 5 + p.x() - p.y();
          }
        }
        return sum;
      }
      case 11 -> {
        Integer[] source = {a, b, a == 3 ? null : Integer.valueOf(7)};
        List<Integer> list = List.of(source);
        source[0] = 99;
        Iterator<Integer> cursor = list.iterator();
        long sum = 0;
        for (int i = 0; i < (b & 7); i++) {
          sum = sum * 3 + cursor.next();
        }
        return sum;
      }
      default -> {
        Boolean flag = a > 2 ? Boolean.TRUE : Boolean.valueOf(b > 2);
        return (flag ? 1 : 0) + (CARDS.get(a & 3).name().equals(MIXED[b + 5]) ? 2 : 0);
      }
    }
  }

  @Kernel
  static void angles(int lane, long[] in, long[] out) {
    float x = Float.intBitsToFloat((int) in[4 * lane + 1]);
    float y = Float.intBitsToFloat((int) in[4 * lane + 2]);
    float result =
        switch ((int) in[4 * lane]) {
          case 0 -> ExactMath.sin(x + y);
          case 1 -> ExactMath.cos(x + y);
          case 2 -> ExactMath.atan2(y, x);
          default -> ExactMath.hypot(x, y);
        };
    out[lane] = Float.floatToIntBits(result);
  }
}
