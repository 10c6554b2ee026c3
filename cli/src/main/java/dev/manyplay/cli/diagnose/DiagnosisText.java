package dev.manyplay.cli.diagnose;

import dev.manyplay.Report;
import dev.manyplay.cli.diagnose.Diagnosis.Split;
import dev.manyplay.cli.diagnose.Measurements.Curve;
import dev.manyplay.cli.diagnose.Measurements.Threaded;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.TextTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Collections;
import java.util.Comparator;

/** A diagnosis for the terminal: the tables, and last what they mean. */
public final class DiagnosisText {
  private DiagnosisText() {}

  public static void print(Diagnosis findings, PrintWriter out) throws IOException {
    printTables(findings, out);
    out.println(findings.verdict());
    findings.crossovers().forEach(out::println);
    out.println();
    out.println("What to change:");
    findings.advice().forEach(line -> out.println("- " + line));
    findings.warnings().forEach(line -> out.println("warning: " + line));
  }

  static void printTables(Diagnosis findings, PrintWriter out) throws IOException {
    out.println("Time of a batch, by its size and its devices:");
    printCurves(findings.measurements(), new TextTable(out));
    out.printf("%nThe batch again and again, by host threads:%n");
    out.println(
        TextTable.of(findings.measurements().threads().stream().map(DiagnosisText::rate).toList()));
    out.printf("%nWhere the time of one batch goes:%n");
    printSplit(findings, new TextTable(out));
    out.println();
  }

  private static void printCurves(Measurements measured, TextTable table) throws IOException {
    Curve longest =
        Collections.max(measured.curves(), Comparator.comparingInt(one -> one.points().size()));
    for (int step = 0; step < longest.points().size(); step++) {
      NamedValues row = new NamedValues().put("rollouts", longest.points().get(step).rollouts());
      for (Curve curve : measured.curves()) {
        row.put(
            curve.label(),
            step < curve.points().size()
                ? TextTable.time(curve.points().get(step).seconds())
                : "-");
      }
      if (measured.devices().size() > 1) {
        boolean known = step < measured.team().points().size();
        row.put("gain over one", known ? TextTable.times(measured.gain(step)) : "-");
      }
      table.row(row);
    }
    table.finish();
  }

  private static NamedValues rate(Threaded one) {
    return new NamedValues()
        .put("threads", one.threads())
        .put("rollouts", TextTable.rate(one.rate()));
  }

  private static void printSplit(Diagnosis findings, TextTable table) throws IOException {
    for (Report.Share share : findings.measurements().call().report().devices()) {
      Split own =
          new Split(
              share.hostSeconds(),
              share.transferSeconds(),
              share.kernelSeconds(),
              share.waitSeconds());
      table.row(row(share.id(), share.work(), own));
    }
    table.row(row("whole call", findings.measurements().workload().rollouts(), findings.split()));
    table.finish();
  }

  private static NamedValues row(String name, long rollouts, Split split) {
    return new NamedValues()
        .put("device", name)
        .put("rollouts", rollouts)
        .put("host", TextTable.time(split.host()))
        .put("transfer", TextTable.time(split.transfer()))
        .put("kernel", TextTable.time(split.kernel()))
        .put("waiting", TextTable.time(split.waiting()));
  }
}
