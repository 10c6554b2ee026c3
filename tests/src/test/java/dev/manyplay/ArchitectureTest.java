package dev.manyplay;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the arrows of docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/test-classes/"))
          .importPackages("dev.manyplay");

  /**
   * Each may use only those before it. An exported package has classes on both sides of the
   * internal ones, so where it matters its classes are named one by one, joined by "+".
   */
  private static final List<String> LAYERS =
      List.of(
          """
          Rules+Shared+AtMost+Copyable+UnsupportedGameException+ExactMath+Report+FailureSite+FailedRollout
          internal.storage internal.ir internal.state internal.kernel
          internal.compiler.collections internal.compiler.bytecode internal.compiler.lower
          internal.compiler.optimize internal.compiler.opencl
          internal.compiler.reference internal.compiler
          internal.device internal.device.jvm internal.device.opencl internal.device.worker
          internal.device.discovery internal.schedule
          internal.tornado.generate internal.tornado internal.tornado.sdk
          internal.playout Game+Moves+Playout+Features+Symmetries internal.game States internal.notation Notation
          internal.tree internal.engine internal.rollout internal.layers internal.network
          learn.Network
          search.Budget+search.Evaluator+search.Leaves+search.SearchResult+search.Searcher internal.search search
          internal.gtp internal.stats
          arena.Elo+arena.Sprt+arena.Verdict+arena.Standing+arena.GameRecord+arena.MatchResult+arena.Counted
          internal.arena arena internal.learn learn
          internal.check internal.swarm.kernel internal.swarm internal.distill
          . swarm games internal.spark spark
          cli.io cli.loading cli.positions cli.options cli.spark cli.page cli.balance cli.train cli.diagnose cli.swarm cli.commands cli
          """
              .strip()
              .split("\\s+"));

  private static final Set<Class<?>> GAME_API =
      Set.of(Game.class, Rules.class, Moves.class, Playout.class);

  private static String internal(String name) {
    return "dev.manyplay.internal." + name + "..";
  }

  private static boolean isAny(JavaClass type, Set<Class<?>> classes) {
    return classes.stream().anyMatch(type::isEquivalentTo);
  }

  private static int layerOf(JavaClass type) {
    String name = type.getName().replaceFirst("^dev.manyplay.", "").replaceFirst("\\$.*", "");
    for (int layer = 0; layer < LAYERS.size(); layer++) {
      if (List.of(LAYERS.get(layer).split("\\+")).contains(name)) {
        return layer;
      }
    }
    int layer = LAYERS.indexOf(name.contains(".") ? name.substring(0, name.lastIndexOf('.')) : ".");
    assertThat(layer).as("the layer of %s", name).isNotNegative();
    return layer;
  }

  @Test
  void dataFlowsOneWay() {
    List<String> upwards = new ArrayList<>();
    for (JavaClass type : PRODUCT) {
      int layer = layerOf(type);
      for (Dependency use : type.getDirectDependenciesFromSelf()) {
        JavaClass used = use.getTargetClass().getBaseComponentType();
        if (used.getName().startsWith("dev.manyplay.") && layerOf(used) > layer) {
          upwards.add(use.getDescription());
        }
      }
    }
    assertThat(upwards).isEmpty();
  }

  @Test
  void noNameOccursTwice() {
    assertThat(PRODUCT.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
        .filteredOn(name -> !name.endsWith("-info"))
        .doesNotHaveDuplicates();
  }

  /** A released record cannot gain a component, so new results are final classes. */
  @Test
  void noFurtherRecordIsExported() {
    assertThat(
            PRODUCT.stream()
                .filter(
                    type -> type.isRecord() && type.getModifiers().contains(JavaModifier.PUBLIC))
                .filter(type -> !type.getName().matches(".*\\.(internal|cli)\\..*"))
                .map(JavaClass::getSimpleName))
        .containsExactlyInAnyOrder(
            "DeviceInfo Elo Failure GameRecord MatchResult Move Report SearchResult Share Span Sprt Standing"
                .split(" "));
  }

  @Test
  void eachPackageSaysWhatItIsFor() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(".."))) {
      assertThat(files.filter(file -> isSource(file.toString().replace('\\', '/'))))
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file.resolveSibling("package-info.java")).exists());
    }
  }

  private static boolean isSource(String file) {
    return file.matches("\\.\\./[\\w-]+/src/(main|sdk)/java/dev/.*\\.java");
  }

  @Test
  void compilerBackendsAndSchedulerKnowNoGames() {
    noClasses()
        .that()
        .resideInAnyPackage(internal("compiler"), internal("device"), internal("schedule"))
        .should()
        .dependOnClassesThat(
            describe(
                "are games",
                type -> isAny(type, GAME_API) || type.getPackageName().endsWith(".games")))
        .check(PRODUCT);
  }

  @Test
  void onlyBackendsKnowJocl() {
    noClasses()
        .that()
        .resideOutsideOfPackage(internal("device"))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.jocl..")
        .check(PRODUCT);
  }

  @Test
  void gamesAndTheCommandLineUseThePublicApiOnly() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.manyplay.games..", "dev.manyplay.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.manyplay.internal..")
        .check(PRODUCT);
  }

  @Test
  void theLibraryNeitherPrintsNorExits() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.manyplay.cli..")
        .and()
        .haveSimpleNameNotEndingWith("WorkerMain")
        .should(ACCESS_STANDARD_STREAMS)
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .orShould()
        .callMethod(Runtime.class, "halt", int.class)
        .check(PRODUCT);
  }
}
