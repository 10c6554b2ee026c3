package dev.manyplay.cli.diagnose;

import dev.manyplay.Report;
import dev.manyplay.cli.diagnose.Findings.Split;
import dev.manyplay.cli.diagnose.Measurements.Curve;
import dev.manyplay.cli.diagnose.Measurements.Threaded;
import dev.manyplay.cli.io.Fields;
import dev.manyplay.cli.io.Table;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Comparator;

/** A diagnosis for the terminal: the tables, and last what they mean. */
public final class DiagnosisText {
  private DiagnosisText() {}

  public static void print(Findings findings, PrintWriter out) throws IOException {
    printTables(findings, out);
    out.println(findings.verdict());
    findings.crossovers().forEach(out::println);
    out.println();
    out.println("What to change:");
    findings.advice().forEach(line -> out.println("- " + line));
    findings.warnings().forEach(line -> out.println("warning: " + line));
  }

  static void printTables(Findings findings, PrintWriter out) throws IOException {
    out.println("Time of a batch, by its size and its devices:");
    printCurves(findings.measurements(), new Table(out));
    out.printf("%nThe batch again and again, by host threads:%n");
    printThreads(findings.measurements(), new Table(out));
    out.printf("%nWhere the time of one batch goes:%n");
    printSplit(findings, new Table(out));
    out.println();
  }

  private static void printCurves(Measurements measured, Table table) throws IOException {
    Curve longest =
        measured.curves().stream()
            .max(Comparator.comparingInt(one -> one.points().size()))
            .orElseThrow();
    for (int step = 0; step < longest.points().size(); step++) {
      Fields row = new Fields().put("rollouts", longest.points().get(step).rollouts());
      for (Curve curve : measured.curves()) {
        row.put(
            curve.label(),
            step < curve.points().size() ? Table.time(curve.points().get(step).seconds()) : "-");
      }
      if (measured.devices().size() > 1) {
        boolean known = step < measured.curve(measured.ids()).points().size();
        row.put("gain over one", known ? Findings.times(measured.gain(step)) : "-");
      }
      table.row(row);
    }
    table.finish();
  }

  private static void printThreads(Measurements measured, Table table) throws IOException {
    for (Threaded one : measured.threads()) {
      table.row(new Fields().put("threads", one.threads()).put("rollouts", Table.rate(one.rate())));
    }
    table.finish();
  }

  private static void printSplit(Findings findings, Table table) throws IOException {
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

  private static Fields row(String name, long rollouts, Split split) {
    return new Fields()
        .put("device", name)
        .put("rollouts", rollouts)
        .put("host", Table.time(split.host()))
        .put("transfer", Table.time(split.transfer()))
        .put("kernel", Table.time(split.kernel()))
        .put("waiting", Table.time(split.waiting()));
  }
}
