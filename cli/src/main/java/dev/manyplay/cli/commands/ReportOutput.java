package dev.manyplay.cli.commands;

import dev.manyplay.Report;
import dev.manyplay.Report.Share;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.TextTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Says what ran where, in the same way for every command. */
final class ReportOutput {
  static final Report NONE = new Report(0, List.of(), List.of());

  private ReportOutput() {}

  static String checksum(long value) {
    return HexFormat.of().toHexDigits(value);
  }

  /** Returns the report of two calls that ran one after the other. */
  static Report sum(Report first, Report second) {
    Map<String, Share> shares = new LinkedHashMap<>();
    first.devices().forEach(share -> shares.put(share.id(), share));
    second.devices().forEach(share -> shares.merge(share.id(), share, ReportOutput::sum));
    return new Report(
        first.seconds() + second.seconds(),
        List.copyOf(shares.values()),
        Stream.concat(first.failures().stream(), second.failures().stream()).distinct().toList());
  }

  private static Share sum(Share a, Share b) {
    return new Share(
        a.id(),
        a.name(),
        a.backend(),
        a.compiler().isEmpty() ? b.compiler() : a.compiler(),
        a.work() + b.work(),
        a.launches() + b.launches(),
        a.spotChecks() + b.spotChecks(),
        a.kernelSeconds() + b.kernelSeconds(),
        a.transferSeconds() + b.transferSeconds(),
        a.hostSeconds() + b.hostSeconds(),
        a.waitSeconds() + b.waitSeconds());
  }

  /**
   * Adds {@code seconds}, {@code devices} and {@code failures} to a JSON result.
   *
   * @param unit the key of a device's work, such as {@code rollouts}
   */
  static NamedValues addTo(NamedValues result, Report report, String unit) {
    boolean cluster = ranOnCluster(report);
    result
        .put("seconds", report.seconds())
        .put("devices", report.devices().stream().map(one -> fields(one, unit, cluster)).toList());
    if (cluster) {
      result.put("kernelSpread", kernelSpread(report));
    }
    return result.put("failures", failures(report));
  }

  private static boolean ranOnCluster(Report report) {
    return report.devices().stream().anyMatch(ReportOutput::isOnExecutor);
  }

  private static boolean isOnExecutor(Share share) {
    return share.id().contains("/");
  }

  private static String executorOf(Share share) {
    return isOnExecutor(share) ? share.id().substring(0, share.id().indexOf('/')) : "driver";
  }

  /**
   * Returns by what part of the longest kernel time on an executor's device the shortest is less.
   */
  private static double kernelSpread(Report report) {
    DoubleSummaryStatistics times =
        report.devices().stream()
            .filter(ReportOutput::isOnExecutor)
            .mapToDouble(Share::kernelSeconds)
            .summaryStatistics();
    return times.getMax() > 0 ? 1 - times.getMin() / times.getMax() : 0;
  }

  private static double wallSeconds(Share share) {
    return share.kernelSeconds() + share.transferSeconds() + share.hostSeconds();
  }

  static List<NamedValues> failures(Report report) {
    return report.failures().stream()
        .map(
            failure ->
                new NamedValues()
                    .put("device", failure.device())
                    .put("kind", failure.kind())
                    .put("message", failure.message()))
        .toList();
  }

  private static NamedValues fields(Share share, String unit, boolean cluster) {
    NamedValues fields = new NamedValues();
    if (cluster) {
      fields.put("executor", executorOf(share)).put("wallSeconds", wallSeconds(share));
    }
    return fields
        .put("id", share.id())
        .put("name", share.name())
        .put("backend", share.backend())
        .put("compiler", share.compiler())
        .put(unit, share.work())
        .put("launches", share.launches())
        .put("spotChecks", share.spotChecks())
        .put("kernelSeconds", share.kernelSeconds())
        .put("transferSeconds", share.transferSeconds())
        .put("hostSeconds", share.hostSeconds())
        .put("waitSeconds", share.waitSeconds());
  }

  /** Returns a table of each device's share, without a line end after it. */
  static String table(Report report, String unit) throws IOException {
    double total = report.devices().stream().mapToDouble(Share::work).sum();
    boolean cluster = ranOnCluster(report);
    List<NamedValues> rows = new ArrayList<>();
    for (Share share : report.devices()) {
      NamedValues row =
          new NamedValues()
              .put("device", share.id())
              .put("name", share.name())
              .put(unit, share.work())
              .put("share", TextTable.percent(share.work() / total))
              .put("kernel time", TextTable.time(share.kernelSeconds()));
      rows.add(cluster ? row.put("wall time", TextTable.time(wallSeconds(share))) : row);
    }
    String spread = "%nExecutors' kernel times spread by %s.";
    return TextTable.of(rows)
        + (cluster ? spread.formatted(TextTable.percent(kernelSpread(report))) : "");
  }

  /** Prints the devices' failures on standard error, so that no format hides them. */
  static void warn(Report report, Console console) {
    for (Report.Failure failure : report.failures()) {
      if (failure.kind().equals("jvm-only")) {
        console.err().println("warning: " + failure.message() + "; see 'manyplay check'");
      } else {
        console
            .err()
            .printf("warning: %s: %s: %s%n", failure.device(), failure.kind(), failure.message());
      }
    }
  }
}
