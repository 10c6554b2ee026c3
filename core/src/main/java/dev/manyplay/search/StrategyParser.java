package dev.manyplay.search;

import dev.manyplay.learn.Network;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a strategy from {@code algorithm:key=value,key=value}. */
final class StrategyParser {
  private static final String KEYS =
      "sims, rollouts, time, c, leaf, width, depth, considered, horizon, priors, bias,"
          + " variety, level, memory, net";
  private static final Pattern AMOUNT =
      Pattern.compile("([-+]?[0-9_.]{1,30}(?:e[-+]?[0-9]{1,2})?) *([a-z]*)");
  private static final Map<String, Long> COUNTS = Map.of("", 1L, "k", 1000L, "m", 1_000_000L);
  private static final Map<String, Long> BYTES =
      Map.of("", 1L, "kib", 1L << 10, "mib", 1L << 20, "gib", 1L << 30);
  private static final Map<String, Long> NANOS =
      Map.of("us", 1000L, "ms", 1_000_000L, "s", 1_000_000_000L);

  private StrategyParser() {}

  static Strategy parse(String text) {
    try {
      String[] parts = text.split(":", 2);
      Map<String, String> settings = settings(parts.length > 1 ? parts[1] : "");
      Strategy strategy =
          switch (parts[0].strip().toLowerCase(Locale.ROOT)) {
            case "random" -> Strategy.random();
            case "uct" -> Strategy.uct();
            case "gumbel" -> Strategy.gumbel();
            case "policy" -> Strategy.policy(network(settings.remove("net")));
            default ->
                throw new IllegalArgumentException("begin with random, uct, gumbel or policy");
          };
      for (Map.Entry<String, String> setting : settings.entrySet()) {
        strategy = set(strategy, setting.getKey(), setting.getValue(), settings);
      }
      return strategy;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("strategy \"" + text + "\": " + e.getMessage(), e);
    }
  }

  private static Map<String, String> settings(String text) {
    Map<String, String> settings = new LinkedHashMap<>();
    String key = "";
    for (String setting : text.split(",", -1)) {
      String[] pair = setting.split("=", 2);
      if (setting.isBlank()) {
        continue;
      }
      if (pair.length < 2 && key.equals("net")) {
        // A path may have commas.
        settings.merge(key, "," + setting.stripTrailing(), String::concat);
      } else if (pair.length < 2) {
        throw new IllegalArgumentException("\"" + setting + "\" is not key=value");
      } else {
        key = pair[0].strip().toLowerCase(Locale.ROOT);
        String value = key.equals("net") ? pair[1] : pair[1].toLowerCase(Locale.ROOT);
        if (settings.put(key, value.strip()) != null) {
          throw new IllegalArgumentException(key + " is given twice");
        }
      }
    }
    if (settings.keySet().stream().filter(name -> name.matches("sims|rollouts|time")).count() > 1) {
      throw new IllegalArgumentException("give only one of sims, rollouts and time");
    }
    return settings;
  }

  private static Strategy set(
      Strategy strategy, String key, String value, Map<String, String> settings) {
    return switch (key) {
      case "sims" -> {
        // A simulation is a leaf, so its rollouts must not grow with the tree.
        int each = count("leaf", settings.getOrDefault("leaf", "1"));
        int leaves = count(key, value);
        yield each == 1
            ? strategy.simulations(leaves)
            : strategy.rolloutsPerLeaf(each).rollouts((long) leaves * each);
      }
      case "rollouts" -> strategy.rollouts(amount(key, value, COUNTS, "a whole number"));
      case "time" -> strategy.time(Duration.ofNanos(amount(key, value, NANOS, "like 20ms")));
      case "c" -> strategy.exploration(number(key, value).doubleValue());
      case "leaf" -> strategy.rolloutsPerLeaf(count(key, value));
      case "width" -> strategy.batchWidth(count(key, value));
      case "depth" -> strategy.pipelineDepth(count(key, value));
      case "considered" -> strategy.considered(count(key, value));
      case "horizon" -> strategy.horizon(count(key, value));
      case "memory" -> strategy.memoryCap(amount(key, value, BYTES, "like 64MiB"));
      case "priors" -> strategy.priors(priors(value));
      case "bias" -> strategy.bias(number(key, value).doubleValue());
      case "variety" -> strategy.variety(number(key, value).doubleValue());
      case "level" -> strategy.level(count(key, value));
      case "net" -> strategy.network(network(value));
      default -> throw new IllegalArgumentException("no setting " + key + "; there are " + KEYS);
    };
  }

  private static Network network(@Nullable String file) {
    if (file == null || file.isEmpty()) {
      throw new IllegalArgumentException("name a network's file, as in net=champion.safetensors");
    }
    try {
      return Network.load(Path.of(file));
    } catch (NoSuchFileException e) {
      throw new IllegalArgumentException("there is no file " + file, e);
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read " + file + ": " + e, e);
    }
  }

  private static float[][] priors(String text) {
    String[] rows = text.split(";", -1);
    float[][] priors = new float[rows.length][];
    for (int row = 0; row < rows.length; row++) {
      String[] values = rows[row].split("/", -1);
      priors[row] = new float[values.length];
      for (int i = 0; i < values.length; i++) {
        priors[row][i] = number("a prior", values[i].strip()).floatValue();
      }
    }
    return priors;
  }

  private static BigDecimal number(String key, String value) {
    try {
      return new BigDecimal(value);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(key + " must be a number, not \"" + value + "\"", e);
    }
  }

  private static int count(String key, String value) {
    long count = amount(key, value, COUNTS, "a whole number");
    if (count != (int) count) {
      throw new IllegalArgumentException(key + " is too large: " + value);
    }
    return (int) count;
  }

  private static long amount(String key, String value, Map<String, Long> units, String form) {
    String complaint = key + " must be " + form + ", not \"" + value + "\"";
    Matcher matcher = AMOUNT.matcher(value);
    Long unit = matcher.matches() ? units.get(matcher.group(2)) : null;
    if (unit == null) {
      throw new IllegalArgumentException(complaint);
    }
    try {
      BigDecimal number = new BigDecimal(matcher.group(1).replace("_", ""));
      return number.multiply(BigDecimal.valueOf(unit)).longValueExact();
    } catch (ArithmeticException | NumberFormatException e) {
      throw new IllegalArgumentException(complaint, e);
    }
  }
}
