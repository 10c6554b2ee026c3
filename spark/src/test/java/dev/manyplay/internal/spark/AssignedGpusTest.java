package dev.manyplay.internal.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.DeviceInfo;
import java.util.List;
import org.junit.jupiter.api.Test;

class AssignedGpusTest {
  private static final List<DeviceInfo> FOUND =
      List.of(device("opencl:0", false), device("opencl:1", true), device("opencl:2", true));

  private static DeviceInfo device(String id, boolean gpu) {
    return new DeviceInfo(id, id, "opencl", "", gpu, 1, false, "");
  }

  @Test
  void aNumberCountsGpusOnly() {
    assertThat(AssignedGpus.devices(List.of("1", "opencl:0"), FOUND))
        .hasToString("opencl:2,opencl:0");
    assertThatThrownBy(() -> AssignedGpus.devices(List.of("2"), FOUND))
        .hasMessageContainingAll("GPU 2", "[opencl:1, opencl:2]");
  }
}
