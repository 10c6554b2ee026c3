package dev.manyplay;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Holds the arrows of docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.manyplay");

  /** Each internal package may use only those before it. */
  private static final List<String> LAYERS =
      List.of(
          "ir",
          "state",
          "kernel",
          "tree",
          "compiler",
          "device",
          "schedule",
          "engine",
          "rollout",
          "search",
          "arena");

  private static final Set<Class<?>> GAME_API =
      Set.of(Game.class, Rules.class, Moves.class, Playout.class);

  private static String internal(String name) {
    return "dev.manyplay.internal." + name + "..";
  }

  private static boolean isAny(JavaClass type, Set<Class<?>> classes) {
    return classes.stream().anyMatch(type::isEquivalentTo);
  }

  @Test
  void dataFlowsOneWay() {
    for (int i = 0; i + 1 < LAYERS.size(); i++) {
      String[] later =
          LAYERS.stream().skip(i + 1).map(ArchitectureTest::internal).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(internal(LAYERS.get(i)))
          .should()
          .dependOnClassesThat(
              JavaClass.Predicates.resideInAnyPackage(later)
                  // What the compiler hands to backends is theirs to define.
                  .and(describe("are no image", c -> !c.getName().contains(".KernelImage"))))
          .check(PRODUCT);
    }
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
