import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.filter.BehaviorFilter;
import japicmp.filter.FieldFilter;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares the exported API in two folders of jars, a release's and this checkout's, and fails on
 * each binary or source incompatibility.
 */
public final class ApiComparison {
  private static final String INTERNAL = "dev/manyplay/internal/";

  private final Build released;
  private final Build current;
  private final List<String> breaks = new ArrayList<>();

  private ApiComparison(Build released, Build current) {
    this.released = released;
    this.current = current;
  }

  public static void main(String[] args) throws IOException, ClassNotFoundException {
    List<String> breaks = new ApiComparison(Build.in(args[0]), Build.in(args[1])).findBreaks();
    breaks.forEach(System.err::println);
    System.exit(breaks.isEmpty() ? 0 : 1);
  }

  private List<String> findBreaks() throws ClassNotFoundException {
    for (String name : released.exports()) {
      if (!current.exports().contains(name)) {
        breaks.add(name + ": no longer exported");
      }
    }
    for (JApiClass type : compareJars()) {
      String name = type.getFullyQualifiedName();
      if (type.getOldClass().isPresent()
          && released.exports().contains(type.getOldClass().get().getPackageName())) {
        checkClass(name, type);
      }
    }
    return breaks;
  }

  private List<JApiClass> compareJars() {
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.setAccessModifier(AccessModifier.PROTECTED);
    options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
    options.setOldClassPath(released.jars());
    options.setNewClassPath(current.jars());
    // No user can name an internal type, so a member that does is not API.
    BehaviorFilter methods = method -> method.getSignature().contains(INTERNAL);
    FieldFilter fields = field -> field.getSignature().contains(INTERNAL);
    options.getFilters().getExcludes().addAll(List.of(methods, fields));
    return new JarArchiveComparator(options).compare(released.core(), current.core());
  }

  private void checkClass(String name, JApiClass type) throws ClassNotFoundException {
    int before = breaks.size();
    check(name, type);
    check(name + "'s superclass", type.getSuperclass());
    type.getInterfaces().forEach(i -> check(name + " as " + i.getFullyQualifiedName(), i));
    type.getConstructors().forEach(constructor -> check("new " + name, constructor));
    type.getMethods().forEach(method -> check(name + "." + method.getName() + "()", method));
    type.getFields().forEach(field -> check(name + "." + field.getName(), field));
    if (breaks.size() == before && !(type.isBinaryCompatible() && type.isSourceCompatible())) {
      breaks.add(name + ": a part of it is incompatible");
    }
    // japicmp passes a new component if the old constructor stays, but record patterns break.
    if (type.getNewClass().isPresent()) {
      List<String> components = released.components(name);
      if (!components.isEmpty() && !components.equals(current.components(name))) {
        breaks.add(name + ": a released record keeps its components, " + components);
      }
    }
  }

  private void check(String name, JApiCompatibility element) {
    element.getCompatibilityChanges().stream()
        .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
        .forEach(change -> breaks.add(name + ": " + change.getType()));
  }

  private record Build(
      List<String> jars, JApiCmpArchive core, Set<String> exports, ClassLoader loader) {
    static Build in(String folder) throws IOException {
      List<String> jars;
      try (Stream<Path> files = Files.list(Path.of(folder))) {
        jars = files.map(Path::toString).toList();
      }
      File core =
          jars.stream()
              .map(File::new)
              .filter(jar -> jar.getName().startsWith("manyplay-core-"))
              .findAny()
              .orElseThrow(() -> new IOException(folder + " has no manyplay-core jar"));
      Set<String> exports =
          ModuleFinder.of(core.toPath()).findAll().stream()
              .flatMap(module -> module.descriptor().exports().stream())
              .filter(export -> !export.isQualified())
              .map(ModuleDescriptor.Exports::source)
              .collect(Collectors.toSet());
      if (exports.isEmpty()) {
        throw new IOException(core + " exports nothing");
      }
      List<URL> urls = new ArrayList<>();
      for (String jar : jars) {
        urls.add(Path.of(jar).toUri().toURL());
      }
      ClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new));
      return new Build(jars, new JApiCmpArchive(core, "0"), exports, loader);
    }

    /** Returns nothing for a class that is no record. */
    List<String> components(String name) throws ClassNotFoundException {
      Class<?> type = Class.forName(name, false, loader);
      return type.isRecord()
          ? Stream.of(type.getRecordComponents()).map(Object::toString).toList()
          : List.of();
    }
  }
}
