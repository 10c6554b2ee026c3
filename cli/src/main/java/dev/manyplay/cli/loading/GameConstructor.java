package dev.manyplay.cli.loading;

import dev.manyplay.Game;
import dev.manyplay.cli.io.Quantities;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Makes a starting position with the constructor that fits the {@code --param} options. */
public final class GameConstructor {
  private static final Map<Class<?>, Function<String, Object>> PARSERS =
      Map.of(
          int.class, Quantities::toInt,
          long.class, Quantities::toLong,
          float.class, Float::valueOf,
          double.class, Double::valueOf,
          boolean.class, GameConstructor::toBoolean,
          String.class, text -> text,
          Path.class, text -> Path.of(text));

  private record Argument(String name, String value) {
    static Argument parse(String text) {
      int split = text.indexOf('=');
      if (split < 1) {
        throw new IllegalArgumentException("--param takes NAME=VALUE, not \"" + text + "\"");
      }
      return new Argument(text.substring(0, split).strip(), text.substring(split + 1));
    }
  }

  private GameConstructor() {}

  public static Game construct(Class<? extends Game> type, List<String> parameters)
      throws IOException {
    if (Modifier.isAbstract(type.getModifiers())) {
      throw new IllegalArgumentException(type.getName() + " is abstract");
    }
    List<Argument> arguments = parameters.stream().map(Argument::parse).toList();
    List<Constructor<?>> usable =
        Arrays.stream(type.getDeclaredConstructors()).filter(GameConstructor::isUsable).toList();
    List<Constructor<?>> fitting =
        usable.stream()
            .filter(constructor -> constructor.getParameterCount() == arguments.size())
            .filter(constructor -> inOrder(constructor, arguments).size() == arguments.size())
            .toList();
    if (fitting.size() > 1) {
      throw new IllegalArgumentException(
          "several constructors of %s fit --param; compile it with 'javac -parameters'"
              .formatted(type.getSimpleName()));
    }
    if (fitting.isEmpty()) {
      throw new IllegalArgumentException(mismatch(type, usable, arguments));
    }
    return type.cast(call(fitting.get(0), inOrder(fitting.get(0), arguments)));
  }

  private static boolean isUsable(Constructor<?> constructor) {
    return constructor.getParameterCount() == 0
        || (!Modifier.isPrivate(constructor.getModifiers())
            && Arrays.stream(constructor.getParameterTypes())
                .allMatch(type -> type.isEnum() || PARSERS.containsKey(type)));
  }

  /** Matches by name, or by order where the class file has no names. */
  private static List<Argument> inOrder(Constructor<?> constructor, List<Argument> arguments) {
    List<Argument> ordered = new ArrayList<>();
    for (Parameter parameter : constructor.getParameters()) {
      if (!parameter.isNamePresent()) {
        return arguments;
      }
      arguments.stream()
          .filter(argument -> argument.name().equalsIgnoreCase(parameter.getName()))
          .findFirst()
          .ifPresent(ordered::add);
    }
    return ordered;
  }

  private static String mismatch(
      Class<?> type, List<Constructor<?>> usable, List<Argument> arguments) {
    String choices =
        usable.stream()
            .map(GameConstructor::describe)
            .sorted()
            .collect(Collectors.joining(", or "));
    if (choices.isEmpty()) {
      return type.getSimpleName() + " needs a constructor without arguments for the command line";
    }
    String given = String.join(", ", arguments.stream().map(Argument::name).toList());
    return "%s takes %s; it was given %s"
        .formatted(type.getSimpleName(), choices, arguments.isEmpty() ? "none" : given);
  }

  private static String describe(Constructor<?> constructor) {
    return constructor.getParameterCount() == 0
        ? "no --param"
        : Arrays.stream(constructor.getParameters())
            .map(parameter -> "--param " + parameter.getName() + "=" + label(parameter.getType()))
            .collect(Collectors.joining(" "));
  }

  private static String label(Class<?> type) {
    return type.isEnum()
        ? Arrays.stream(type.getEnumConstants())
            .map(constant -> ((Enum<?>) constant).name())
            .collect(Collectors.joining("|"))
        : type.getSimpleName().toUpperCase(Locale.ROOT);
  }

  private static Object call(Constructor<?> constructor, List<Argument> arguments)
      throws IOException {
    Object[] values = new Object[arguments.size()];
    Arrays.setAll(values, i -> convert(arguments.get(i), constructor.getParameterTypes()[i]));
    String game = constructor.getDeclaringClass().getSimpleName();
    try {
      constructor.setAccessible(true);
      return constructor.newInstance(values);
    } catch (InvocationTargetException e) {
      Throwable cause = e.getTargetException();
      if (cause instanceof IOException failure) {
        throw failure;
      }
      if (cause instanceof UncheckedIOException failure) {
        throw failure;
      }
      Object reason =
          cause instanceof IllegalArgumentException && cause.getMessage() != null
              ? cause.getMessage()
              : cause;
      throw new IllegalArgumentException("cannot start " + game + ": " + reason, cause);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("cannot start " + game + ": " + e, e);
    }
  }

  private static Object convert(Argument argument, Class<?> type) {
    try {
      return PARSERS.getOrDefault(type, text -> toConstant(type, text)).apply(argument.value());
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "--param %s takes %s, not \"%s\""
              .formatted(argument.name(), label(type), argument.value()),
          e);
    }
  }

  private static Object toConstant(Class<?> type, String text) {
    return Arrays.stream(type.getEnumConstants())
        .filter(constant -> ((Enum<?>) constant).name().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow();
  }

  private static boolean toBoolean(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes" -> true;
      case "false", "no" -> false;
      default -> throw new IllegalArgumentException(text);
    };
  }
}
