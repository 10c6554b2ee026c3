package dev.manyplay.internal.device.discovery;

import dev.manyplay.internal.device.DiskCache;
import dev.manyplay.internal.device.discovery.DriverSurvey.Finding;
import dev.manyplay.internal.device.opencl.OpenClDevice;
import dev.manyplay.internal.device.opencl.OpenClDevice.DeviceLimits;
import dev.manyplay.internal.device.opencl.OpenClDevice.FloatSupport;
import dev.manyplay.internal.device.opencl.Vendor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps the survey of the drivers, for this process and on disk. Thread-safe. */
final class SurveyCache {
  /** Raise it when the format changes, or what a probe looks for. */
  private static final int VERSION = 2;

  private static @Nullable DriverSurvey latest;
  private static String latestKey = "";

  private SurveyCache() {}

  /** Probes the drivers unless a current survey is at hand. */
  static synchronized DriverSurvey current(Path cacheFolder) {
    List<InstalledDriver> installed = InstalledDriver.installed(System.getenv());
    String key = DriverFingerprint.of(installed, System.getenv());
    DriverSurvey survey = key.equals(latestKey) ? latest : null;
    if (survey == null) {
      byte[] stored = disk(cacheFolder).read(key);
      survey = stored == null ? null : decode(stored);
    }
    if (survey == null || !survey.current()) {
      survey = DriverSurvey.take(installed);
      System.getLogger(SurveyCache.class.getName())
          .log(Level.DEBUG, "probed {0}", survey.findings());
      disk(cacheFolder).write(key, encode(survey));
    }
    latest = survey;
    latestKey = key;
    return survey;
  }

  /** Drops a survey that the drivers contradict. */
  static synchronized void forget(Path cacheFolder) {
    latest = null;
    disk(cacheFolder).remove(latestKey);
  }

  private static DiskCache disk(Path cacheFolder) {
    return new DiskCache(cacheFolder.resolve("drivers"), 1 << 20);
  }

  static byte[] encode(DriverSurvey survey) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeInt(VERSION);
      out.writeInt(survey.findings().size());
      for (Finding finding : survey.findings()) {
        write(finding.device(), out);
        out.writeUTF(finding.driver().entry());
        out.writeUTF(finding.driver().library());
        out.writeUTF(finding.hazard());
      }
      out.writeInt(survey.stamps().size());
      for (Map.Entry<String, String> stamp : survey.stamps().entrySet()) {
        out.writeUTF(stamp.getKey());
        out.writeUTF(stamp.getValue());
      }
      out.writeLong(survey.expires());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Returns null for another version's bytes. */
  static @Nullable DriverSurvey decode(byte[] bytes) {
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      if (in.readInt() != VERSION) {
        return null;
      }
      List<Finding> findings = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        findings.add(
            new Finding(read(in), new InstalledDriver(in.readUTF(), in.readUTF()), in.readUTF()));
      }
      Map<String, String> stamps = new TreeMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        stamps.put(in.readUTF(), in.readUTF());
      }
      return new DriverSurvey(findings, stamps, in.readLong());
    } catch (IOException | IllegalArgumentException malformed) {
      return null;
    }
  }

  private static void write(OpenClDevice device, DataOutputStream out) throws IOException {
    out.writeUTF(device.platform());
    out.writeUTF(device.platformVersion());
    out.writeInt(device.index());
    out.writeUTF(device.name());
    out.writeUTF(device.vendor().name());
    out.writeUTF(device.driver());
    out.writeBoolean(device.gpu());
    out.writeInt(device.limits().computeUnits());
    out.writeInt(device.limits().groupSize());
    out.writeLong(device.limits().memoryBytes());
    out.writeLong(device.limits().bufferBytes());
    out.writeLong(device.limits().localBytes());
    out.writeBoolean(device.arithmetic().doubles());
    out.writeBoolean(device.arithmetic().denormals());
    out.writeBoolean(device.arithmetic().roundedDivision());
    out.writeUTF(device.uuid());
    out.writeUTF(device.pciAddress());
    out.writeUTF(device.reason());
  }

  private static OpenClDevice read(DataInputStream in) throws IOException {
    return new OpenClDevice(
        in.readUTF(),
        in.readUTF(),
        in.readInt(),
        in.readUTF(),
        Vendor.valueOf(in.readUTF()),
        in.readUTF(),
        in.readBoolean(),
        new DeviceLimits(in.readInt(), in.readInt(), in.readLong(), in.readLong(), in.readLong()),
        new FloatSupport(in.readBoolean(), in.readBoolean(), in.readBoolean()),
        in.readUTF(),
        in.readUTF(),
        in.readUTF());
  }
}
