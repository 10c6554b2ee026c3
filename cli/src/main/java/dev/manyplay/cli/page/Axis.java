package dev.manyplay.cli.page;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** The scale of one side of a chart, which runs from its first tick to its last. */
sealed interface Axis {
  List<Double> ticks();

  /** Returns where a value lies, from 0 to 1. */
  double part(double value);

  String label(double tick);

  /** Has a tick at each whole power of its base. */
  record Logarithmic(int base, int low, int high, String unit) implements Axis {
    static Logarithmic over(DoubleSummaryStatistics values, int base, String unit) {
      int low = (int) Math.floor(Math.log(values.getMin()) / Math.log(base) + 1e-9);
      int high = (int) Math.ceil(Math.log(values.getMax()) / Math.log(base) - 1e-9);
      return new Logarithmic(base, low, Math.max(low + 1, high), unit);
    }

    @Override
    public List<Double> ticks() {
      return IntStream.rangeClosed(low, high).mapToObj(power -> Math.pow(base, power)).toList();
    }

    @Override
    public double part(double value) {
      return (Math.log(value) / Math.log(base) - low) / (high - low);
    }

    @Override
    public String label(double tick) {
      int thousands = (int) Math.max(0, Math.min(4, Math.log10(tick) / 3));
      return Math.round(tick / Math.pow(1000, thousands))
          + List.of("", " k", " M", " G", " T").get(thousands)
          + unit;
    }
  }

  /** Has a tick at each multiple of a step of 1, 2 or 5 times a power of ten. */
  record Linear(double step, int low, int high, String unit) implements Axis {
    private static final int MOST_STEPS = 8;

    static Linear over(double least, double most, double leastStep, String unit) {
      double wanted = Math.max(leastStep, (most - least) / MOST_STEPS);
      double power = Math.pow(10, Math.floor(Math.log10(wanted)));
      double times = wanted / power;
      double step = power * (times <= 1 ? 1 : times <= 2 ? 2 : times <= 5 ? 5 : 10);
      int low = (int) Math.floor(least / step);
      return new Linear(step, low, Math.max(low + 1, (int) Math.ceil(most / step)), unit);
    }

    @Override
    public List<Double> ticks() {
      return IntStream.rangeClosed(low, high).mapToObj(steps -> steps * step).toList();
    }

    @Override
    public double part(double value) {
      return (value / step - low) / (high - low);
    }

    @Override
    public String label(double tick) {
      return BigDecimal.valueOf(Math.round(tick * 1e6), 6).stripTrailingZeros().toPlainString()
          + unit;
    }
  }
}
