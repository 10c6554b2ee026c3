package dev.manyplay.internal.tornado;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SdkTest {
  @TempDir Path root;

  @Test
  void takesItsOptionsFromTheTemplateOfAMovedSdk() throws IOException {
    Path home = sdk("moved here", "5.2.0-jdk25");
    Files.writeString(home.resolve("tornado-argfile"), "-Djava.library.path=/old/lib\n");
    Sdk sdk = find(Map.of("TORNADOVM_HOME", home.toString()), jdk("running", "25.0.1"));
    assertThat(sdk.options())
        .containsExactly(
            "-server", "-Djava.library.path=" + home + "/lib", "--module-path", home + "/jars");
  }

  @Test
  void findsSdkmansInstallationAndAJdkOfItsRelease() throws IOException {
    Path home = sdk(".sdkman/candidates/tornadovm/current", "5.2.0-jdk21");
    jdk(".sdkman/candidates/java/a", "210.0");
    Path matching = jdk(".sdkman/candidates/java/b", "21");
    Sdk sdk = find(Map.of("JAVA_HOME", jdk("other", "25").toString()), jdk("running", "17.0.2"));
    assertThat(sdk.home()).isEqualTo(home);
    assertThat(sdk.javaHome()).isEqualTo(matching);
  }

  @Test
  void saysWhatToInstall() throws IOException {
    Path java = jdk("running", "17.0.2");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> find(Map.of(), java))
        .withMessageContainingAll("no TornadoVM SDK", "install TornadoVM 5.2.0", "TORNADOVM_HOME");
    assertRefused(java, java, "holds no TornadoVM SDK");
    assertRefused(sdk("old", "4.0.0-jdk21"), java, "is version '4.0.0-jdk21'");
    assertRefused(sdk("new", "5.2.0-jdk25"), java, "needs JDK 25");
  }

  private void assertRefused(Path home, Path java, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> find(Map.of("TORNADOVM_HOME", home.toString()), java))
        .withMessageContaining(message);
  }

  private Sdk find(Map<String, String> environment, Path runningJava) {
    return Sdk.find(environment, root, runningJava);
  }

  private Path sdk(String folder, String version) throws IOException {
    Path home = root.resolve(folder);
    Files.writeString(
        Files.createDirectories(home.resolve("etc")).resolve("tornado.release"),
        "version=" + version);
    Files.writeString(
        home.resolve("tornado-argfile.template"),
        String.join(
            "\r\n",
            "# A comment",
            "-server",
            "",
            "-Djava.library.path=${TORNADOVM_HOME}/lib",
            "--module-path ." + File.pathSeparator + "${TORNADOVM_HOME}/jars"));
    return home;
  }

  private Path jdk(String folder, String version) throws IOException {
    Path home = Files.createDirectories(root.resolve(folder));
    Files.writeString(home.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
    return home;
  }
}
