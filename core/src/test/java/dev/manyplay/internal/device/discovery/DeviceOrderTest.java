package dev.manyplay.internal.device.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.device.opencl.OpenClDevice;
import dev.manyplay.internal.device.opencl.OpenClDevice.DeviceLimits;
import dev.manyplay.internal.device.opencl.OpenClDevice.FloatSupport;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeviceOrderTest {
  private static OpenClDevice card(String platform, int index, String uuid, String address) {
    return device(platform, index, true, uuid, address);
  }

  private static OpenClDevice device(
      String platform, int index, boolean gpu, String uuid, String address) {
    DeviceLimits limits = new DeviceLimits(1, 2, 3, 4, 5);
    FloatSupport arithmetic = new FloatSupport(true, false, true);
    return new OpenClDevice(
        platform, index, "Same Name", "1.0", gpu, limits, arithmetic, uuid, address, "");
  }

  private static List<String> reasons(OpenClDevice... devices) {
    return DeviceOrder.arrange(List.of(devices)).stream().map(OpenClDevice::reason).toList();
  }

  @Test
  void aCardThatTwoPlatformsShowIsUsedOnceThroughItsVendorsDriver() {
    OpenClDevice vendor = card("Vendor", 0, "aa", "0:1:0:0");
    for (OpenClDevice layered :
        List.of(card("Clover", 0, "aa", ""), card("Clover", 0, "bb", "0:1:0:0"))) {
      assertThat(DeviceOrder.arrange(List.of(layered, vendor)))
          .containsExactly(vendor, layered.leftOut("it is the same card as opencl:0"));
    }
  }

  @Test
  void aCardThatOnePlatformCannotUseStaysOnTheOther() {
    assertThat(reasons(card("A", 0, "aa", "").leftOut("broken"), card("B", 0, "aa", "")))
        .containsExactly("broken", "");
  }

  @Test
  void namesProveNothing() {
    assertThat(reasons(card("A", 0, "", ""), card("B", 0, "", ""))).containsExactly("", "");
  }

  @Test
  void partitionsOfACardAndTwoRuntimesOfAProcessorAllStay() {
    assertThat(reasons(card("A", 0, "aa", "0:1:0:0"), card("A", 1, "bb", "0:1:0:0")))
        .containsExactly("", "");
    assertThat(reasons(device("A", 0, false, "aa", ""), device("B", 0, false, "aa", "")))
        .containsExactly("", "");
  }

  @Test
  void gpusComeFirstAndEmptyPlatformsLast() {
    OpenClDevice empty = OpenClDevice.absent("A", "no devices");
    OpenClDevice processor = device("B", 0, false, "", "");
    OpenClDevice card = card("rusticl", 0, "", "");
    assertThat(DeviceOrder.arrange(List.of(empty, processor, card)))
        .containsExactly(card, processor, empty);
  }

  @Test
  void aStoredSurveyComesBackWholeOrNotAtAll() {
    DriverSurvey.Finding finding =
        new DriverSurvey.Finding(
            card("A", 3, "aa", "0:1:0:0"), new InstalledDriver("a.icd", "a.so"), "risky");
    DriverSurvey survey = new DriverSurvey(List.of(finding), Map.of("a.so", "1@2"), 77);
    byte[] bytes = SurveyCache.encode(survey);
    assertThat(SurveyCache.decode(bytes)).isEqualTo(survey);
    assertThat(SurveyCache.decode(Arrays.copyOf(bytes, bytes.length - 1))).isNull();
    bytes[3]++;
    assertThat(SurveyCache.decode(bytes)).isNull();
  }
}
