package dev.manyplay.internal.device.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkerCommandTest {
  @Test
  void onWindowsTheHostsOwnLibraryFoldersJoinThePathAndItsQuotesStay() {
    String path = "C:\\Windows;\"C:\\Program Files\\Tool\"";
    Map<String, String> variables = new HashMap<>(Map.of("Path", path));
    WorkerCommand.addToPath(variables, "C:\\jdk\\bin;" + path + ";.");
    assertThat(variables).isEqualTo(Map.of("Path", path));
    WorkerCommand.addToPath(variables, "natives");
    assertThat(variables).isEqualTo(Map.of("Path", "natives;" + path));
  }
}
