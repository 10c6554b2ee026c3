package dev.manyplay.cli.loading;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.manyplay.Game;
import dev.manyplay.cli.io.TextInput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Compiles a game's source file in memory, with any files beside it that it refers to. */
final class SourceCompiler {
  private static final Pattern PACKAGE = Pattern.compile("(?m)^\\s*package\\s+([\\w.]+)\\s*;");

  private SourceCompiler() {}

  /** Returns the game class in the file: the one named like it, or else the only one. */
  static Class<?> compile(Path file, List<Path> classPath, ClassLoader parent) throws IOException {
    String text = TextInput.readString(file);
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new IllegalStateException(
          "this Java runtime has no compiler for "
              + file
              + "; use a JDK, or give a compiled class with --classpath");
    }
    List<String> libraries = new ArrayList<>(List.of(System.getProperty("java.class.path")));
    libraries.addAll(ownJar());
    classPath.forEach(entry -> libraries.add(entry.toString()));
    List<String> options =
        List.of(
            "-g",
            "-parameters",
            "-proc:none",
            "-nowarn",
            "-classpath",
            String.join(File.pathSeparator, libraries),
            "-sourcepath",
            sourceRoot(file, text).toString());
    Source source = new Source(file, text);
    StringWriter messages = new StringWriter();
    try (Output output = new Output(compiler.getStandardFileManager(null, null, UTF_8), source)) {
      if (!compiler.getTask(messages, output, null, options, null, List.of(source)).call()) {
        throw new IllegalArgumentException(
            file + " does not compile\n" + messages.toString().strip());
      }
      return gameIn(file, output.declared, new MemoryLoader(output.classes, parent));
    }
  }

  /** Under spark-submit, the library is not on the JVM's class path. */
  private static List<String> ownJar() {
    CodeSource source = Game.class.getProtectionDomain().getCodeSource();
    String location = source == null ? "" : String.valueOf(source.getLocation());
    try {
      return location.startsWith("file:")
          ? List.of(Path.of(new URI(location)).toString())
          : List.of();
    } catch (URISyntaxException | IllegalArgumentException unescaped) {
      return List.of(location.substring("file:".length()));
    }
  }

  private static Path sourceRoot(Path file, String text) {
    Path folder = file.toAbsolutePath().resolveSibling("").normalize();
    Matcher declaration = PACKAGE.matcher(text);
    if (declaration.find()) {
      Path packagePath = Path.of(declaration.group(1).replace('.', '/'));
      if (folder.endsWith(packagePath)) {
        return folder.resolve("../".repeat(packagePath.getNameCount())).normalize();
      }
    }
    return folder;
  }

  private static Class<?> gameIn(Path file, List<String> names, ClassLoader loader) {
    List<Class<?>> games = new ArrayList<>();
    for (String name : names) {
      Class<?> type;
      try {
        type = loader.loadClass(name);
      } catch (ClassNotFoundException e) {
        throw new IllegalStateException("the compiler did not write " + name, e);
      }
      if (Game.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
        if (file.endsWith(type.getSimpleName() + ".java")) {
          return type;
        }
        games.add(type);
      }
    }
    if (games.size() == 1) {
      return games.get(0);
    }
    throw new IllegalArgumentException(
        games.isEmpty()
            ? file + " has no class that implements dev.manyplay.Game and is not abstract"
            : "%s has several games, %s; name the file after the one to play"
                .formatted(file, games.stream().map(Class::getName).toList()));
  }

  private static final class Source extends SimpleJavaFileObject {
    private final Path file;
    private final String text;

    Source(Path file, String text) {
      super(file.toUri(), Kind.SOURCE);
      this.file = file;
      this.text = text;
    }

    @Override
    public String getName() {
      return file.toString();
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }

    /** As with {@code java File.java}, the file's name need not be the class's. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return !simpleName.endsWith("-info");
    }
  }

  private static final class Output extends ForwardingJavaFileManager<JavaFileManager> {
    final Map<String, ByteArrayOutputStream> classes = new LinkedHashMap<>();
    final List<String> declared = new ArrayList<>();
    private final Source source;

    Output(JavaFileManager files, Source source) {
      super(files);
      this.source = source;
    }

    /** Hides a project's module declaration, because the game runs on the class path here. */
    @Override
    public @Nullable JavaFileObject getJavaFileForInput(
        Location location, String className, JavaFileObject.Kind kind) throws IOException {
      return location == StandardLocation.SOURCE_PATH && className.equals("module-info")
          ? null
          : super.getJavaFileForInput(location, className, kind);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      classes.put(MemoryLoader.resourceOf(className), bytes);
      if (source.equals(sibling)) {
        declared.add(className);
      }
      return new SimpleJavaFileObject(URI.create("memory:/" + classes.size()), kind) {
        @Override
        public OutputStream openOutputStream() {
          return bytes;
        }
      };
    }
  }

  /** Serves the class files as resources too, because the kernel compiler reads them. */
  private static final class MemoryLoader extends ClassLoader {
    private final Map<String, ByteArrayOutputStream> classes;

    MemoryLoader(Map<String, ByteArrayOutputStream> classes, ClassLoader parent) {
      super(GameLoader.LOADER_NAME, parent);
      this.classes = classes;
    }

    static String resourceOf(String className) {
      return className.replace('.', '/') + ".class";
    }

    /** The source comes first, so that a stale class on the class path cannot stand in for it. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      ByteArrayOutputStream bytes = classes.get(resourceOf(name));
      if (bytes == null) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : defineClass(name, bytes.toByteArray(), 0, bytes.size());
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
      ByteArrayOutputStream bytes = classes.get(name);
      return bytes == null
          ? super.getResourceAsStream(name)
          : new ByteArrayInputStream(bytes.toByteArray());
    }
  }
}
