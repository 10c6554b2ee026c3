package dev.manyplay.cli.io;

import dev.manyplay.Sharding;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** Reads option values as people type them: 1e9, 10M, 1_000_000, 50ms. */
public final class Quantities {
  private static final Pattern COUNT =
      Pattern.compile("([-+]?\\d+(?:\\.\\d+)?(?:[eE]\\+?\\d{1,2})?)([kKMG]?)");
  private static final Pattern GROUPED = Pattern.compile("\\d{1,3}(,\\d{3})+");
  private static final Pattern TIME = Pattern.compile("(\\d+(?:\\.\\d+)?) ?(us|ms|s|m|min|h)");

  private Quantities() {}

  public static void register(CommandLine parser) {
    parser.registerConverter(long.class, Quantities::toLong);
    parser.registerConverter(Long.class, Quantities::toLong);
    parser.registerConverter(int.class, Quantities::toInt);
    parser.registerConverter(Integer.class, Quantities::toInt);
    parser.registerConverter(Duration.class, Quantities::toDuration);
    parser.registerConverter(Sharding.class, Quantities::toSharding);
  }

  private static Sharding toSharding(String text) {
    return switch (Cells.key(text)) {
      case "balanced" -> Sharding.BALANCED;
      case "roundrobin" -> Sharding.ROUND_ROBIN;
      default -> throw new TypeConversionException("'" + text + "' is not balanced or round-robin");
    };
  }

  public static long toLong(String text) {
    return wholeNumber(text, Long.SIZE).longValue();
  }

  public static int toInt(String text) {
    return wholeNumber(text, Integer.SIZE).intValue();
  }

  private static BigInteger wholeNumber(String text, int bits) {
    String digits = text.strip();
    digits = digits.replace(GROUPED.matcher(digits).matches() ? "," : "_", "");
    Matcher match = COUNT.matcher(digits);
    if (match.matches()) {
      int zeros =
          switch (match.group(2)) {
            case "" -> 0;
            case "M" -> 6;
            case "G" -> 9;
            default -> 3;
          };
      BigDecimal value = new BigDecimal(match.group(1)).scaleByPowerOfTen(zeros);
      // "1.000" is a thousand to some and one to others.
      boolean bareFraction = digits.matches("[-+]?\\d+\\.\\d+");
      if (!bareFraction && value.stripTrailingZeros().scale() <= 0) {
        if (value.toBigInteger().bitLength() >= bits) {
          throw new TypeConversionException(
              "'" + text + "' is too large; the limit is " + (-1L >>> (Long.SIZE + 1 - bits)));
        }
        return value.toBigInteger();
      }
    }
    throw new TypeConversionException(
        "'" + text + "' is not a whole number such as 5000, 1e6 or 10M");
  }

  static Duration toDuration(String text) {
    Matcher match = TIME.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!match.matches()) {
      throw new TypeConversionException("'" + text + "' is not a time such as 50ms, 2s or 5m");
    }
    double unit =
        switch (match.group(2)) {
          case "us" -> 1e3;
          case "ms" -> 1e6;
          case "s" -> 1e9;
          case "h" -> 3600e9;
          default -> 60e9;
        };
    return Duration.ofNanos(Math.round(Double.parseDouble(match.group(1)) * unit));
  }
}
