package dev.manyplay.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compiles a page's Java blocks together, each a whole class, and runs their main and test methods.
 * What they print must contain each block that is marked {@code text output}.
 */
class DocumentedCodeTest {
  private static final Pattern CLASS = Pattern.compile("(?m)^(?:\\w+ )*class (\\w+)");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"docs/guide.md", "docs/features.md", "README.md"})
  void theJavaCompilesAndRuns(String name) throws Exception {
    String page = Files.readString(Path.of("..", name)).replace("\r\n", "\n");
    List<String> classes = compile(blocks(page, "java"));
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream standard = System.out;
    int ran = 0;
    System.setOut(new PrintStream(printed, true, UTF_8));
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      for (String type : classes) {
        ran += run(loader.loadClass(type));
      }
    } finally {
      System.setOut(standard);
    }
    assertThat(ran).as("main and test methods").isPositive();
    for (String output : blocks(page, "text output")) {
      assertThat(printed.toString(UTF_8).replace("\r\n", "\n")).contains(output);
    }
  }

  private static List<String> blocks(String page, String kind) {
    return Pattern.compile("(?ms)^```" + kind + "\n(.*?)^```$")
        .matcher(page)
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  private List<String> compile(List<String> sources) throws IOException {
    List<String> classes = new ArrayList<>();
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "--release", "17", "-d", folder.toString()));
    arguments.addAll(List.of("-cp", System.getProperty("java.class.path")));
    for (String source : sources) {
      Matcher declared = CLASS.matcher(source);
      assertThat(declared.find()).as("a whole class:%n%s", source).isTrue();
      classes.add(declared.group(1));
      arguments.add(
          Files.writeString(folder.resolve(declared.group(1) + ".java"), source).toString());
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));
    assertThat(status).as("%s", errors.toString(UTF_8)).isZero();
    return classes;
  }

  private static int run(Class<?> type) throws ReflectiveOperationException {
    int ran = 0;
    for (Method method : type.getDeclaredMethods()) {
      method.setAccessible(true);
      if (method.getName().equals("main")) {
        method.invoke(null, (Object) new String[0]);
        ran++;
      } else if (method.isAnnotationPresent(Test.class)) {
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        method.invoke(constructor.newInstance());
        ran++;
      }
    }
    return ran;
  }
}
