package dev.manyplay.cli.diagnose;

import dev.manyplay.DeviceInfo;
import dev.manyplay.cli.diagnose.Diagnosis.Split;
import dev.manyplay.cli.diagnose.Measurements.Curve;
import dev.manyplay.cli.diagnose.Measurements.Point;
import dev.manyplay.cli.diagnose.Measurements.Threaded;
import dev.manyplay.cli.io.NamedValues;

/** A diagnosis for programs. */
public final class DiagnosisJson {
  private DiagnosisJson() {}

  public static NamedValues of(String game, Diagnosis findings) {
    Measurements measured = findings.measurements();
    Split split = findings.split();
    return new NamedValues()
        .put("game", game)
        .put("rollouts", measured.workload().rollouts())
        .put("seconds", measured.call().seconds())
        .put("roundTripSeconds", measured.roundTripSeconds())
        .put("hostSeconds", split.host())
        .put("transferSeconds", split.transfer())
        .put("kernelSeconds", split.kernel())
        .put("waitSeconds", split.waiting())
        .put("limit", findings.limit())
        .put("verdict", findings.verdict())
        .put("advice", findings.advice())
        .put("devices", measured.devices().stream().map(one -> device(one, findings)).toList())
        .put("secondDevicePaysFrom", findings.secondDevicePaysFrom())
        .put("curves", measured.curves().stream().map(DiagnosisJson::curve).toList())
        .put("threads", measured.threads().stream().map(DiagnosisJson::threaded).toList())
        .put("identical", measured.identical())
        .put("warnings", findings.warnings());
  }

  private static NamedValues device(DeviceInfo device, Diagnosis findings) {
    return new NamedValues()
        .put("id", device.id())
        .put("name", device.name())
        .put("beatsJvmFrom", findings.beatsJvmFrom(device.id()));
  }

  private static NamedValues curve(Curve curve) {
    return new NamedValues()
        .put("devices", curve.ids())
        .put("rollouts", curve.points().stream().map(Point::rollouts).toList())
        .put("seconds", curve.points().stream().map(Point::seconds).toList());
  }

  private static NamedValues threaded(Threaded one) {
    return new NamedValues().put("threads", one.threads()).put("rolloutsPerSecond", one.rate());
  }
}
