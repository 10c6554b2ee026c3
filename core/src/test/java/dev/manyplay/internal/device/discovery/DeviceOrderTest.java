package dev.manyplay.internal.device.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.device.opencl.KernelTuning;
import dev.manyplay.internal.device.opencl.OpenClDevice;
import dev.manyplay.internal.device.opencl.OpenClDevice.DeviceLimits;
import dev.manyplay.internal.device.opencl.OpenClDevice.FloatSupport;
import dev.manyplay.internal.device.opencl.Vendor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeviceOrderTest {
  private static OpenClDevice card(String platform, int index, String uuid, String address) {
    return device(platform, index, true, uuid, address);
  }

  private static OpenClDevice device(
      String platform, int index, boolean gpu, String uuid, String address) {
    return device(platform, index, Vendor.AMD, gpu, uuid, address);
  }

  private static OpenClDevice device(
      String platform, int index, Vendor vendor, boolean gpu, String uuid, String address) {
    DeviceLimits limits = new DeviceLimits(1, 2, 3, 4, 5);
    FloatSupport arithmetic = new FloatSupport(true, false, true);
    return new OpenClDevice(
        platform,
        "OpenCL 1.2",
        index,
        "Same Name",
        vendor,
        "1.0",
        gpu,
        limits,
        arithmetic,
        uuid,
        address,
        "");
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
  void microsoftsLayerServesOnlyTheVendorsThatHaveNoDriverOfTheirOwn() {
    assertThat(
            reasons(
                card("OpenCLOn12", 0, "", ""),
                device("OpenCLOn12", 1, Vendor.of(0x8086, "Microsoft"), true, "", ""),
                device("OpenCLOn12", 2, Vendor.INTEL, true, "", ""),
                card("Vendor", 0, "aa", "")))
        .containsExactly("", "it is the same card as opencl:0", "", "");
  }

  @Test
  void onAMacIntelsGraphicsCountForLessThanARadeonWithAsManyUnits() {
    OpenClDevice intel = device("Apple", 0, Vendor.of(0x1024500, "Intel Inc."), true, "", "");
    OpenClDevice radeon = device("Apple", 1, Vendor.of(0x1021e00, "AMD"), true, "", "");
    assertThat(KernelTuning.lanes(intel)).isLessThan(KernelTuning.lanes(radeon) / 4);
  }

  @Test
  void aGpuThatIsPresentAndUnusableIsMissedWithItsCause(@TempDir Path pci) throws IOException {
    OpenClDevice broken = card("A", 0, "aa", "").leftOut("broken");
    assertThat(MissedGpus.among(List.of(broken), pci)).isEqualTo(Map.of("Same Name", "broken"));
    assertThat(MissedGpus.among(List.of(broken, card("B", 0, "aa", "")), pci)).isEmpty();

    List<OpenClDevice> none = List.of(OpenClDevice.absent("OpenCL", "no launcher"));
    Path slot = Files.createDirectory(pci.resolve("slot"));
    Files.writeString(slot.resolve("vendor"), "0x8086\n");
    Files.writeString(slot.resolve("class"), "0x020000\n");
    assertThat(MissedGpus.among(none, pci)).isEmpty();
    Files.writeString(slot.resolve("class"), "0x030000\n");
    assertThat(MissedGpus.among(none, pci).values()).containsExactly("OpenCL: no launcher");
    assertThat(MissedGpus.among(List.of(card("A", 0, "", "")), pci)).isEmpty();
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
