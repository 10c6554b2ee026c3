package dev.manyplay.internal.rollout;

import dev.manyplay.internal.engine.EngineCore;
import java.util.function.IntConsumer;

/**
 * A row of ints for each position, in pages. The first touch of fresh memory costs more than
 * filling it, so the pages of a large batch are allocated by all host threads at once.
 */
final class PagedRows {
  private static final int LEAST_SHIFT = 12;

  /** Each page is a transfer of its own, so a batch has at most two to this power. */
  private static final int MOST_PAGES_SHIFT = 6;

  private static final int ONE_PAGE_SHIFT = Integer.SIZE - 1;

  /** Takes a run of words within one page; {@code done} words of the range came before it. */
  interface Run {
    void accept(int[] page, int at, int done, int length);
  }

  /** Writes some rows, which begin at the start of a new page. */
  interface Filler {
    void fill(int[] page, int from, int to);
  }

  private final int[][] pages;
  private final int width;
  private final int shift;

  private PagedRows(int[][] pages, int width, int shift) {
    this.pages = pages;
    this.width = width;
    this.shift = shift;
  }

  /** Wraps an array, without copying it. */
  static PagedRows of(int[] words, int width) {
    return new PagedRows(new int[][] {words}, width, ONE_PAGE_SHIFT);
  }

  /** Needs a row at least. Of the filler's exceptions, that of the first page is thrown. */
  static PagedRows allocate(int rows, int width, EngineCore core, Filler filler) {
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(rows - 1);
    int shift = Math.max(LEAST_SHIFT, bits - MOST_PAGES_SHIFT);
    int[][] pages = new int[((rows - 1) >>> shift) + 1][];
    IntConsumer make =
        page -> {
          int from = page << shift;
          int count = Math.min(rows - from, 1 << shift);
          pages[page] = new int[count * width];
          filler.fill(pages[page], from, from + count);
        };
    if (pages.length == 1) {
      make.accept(0);
    } else {
      core.inParallel(pages.length, make);
    }
    return new PagedRows(pages, width, shift);
  }

  int[] page(int row) {
    return pages[row >>> shift];
  }

  int rowInPage(int row) {
    return row - (row >>> shift << shift);
  }

  /** Returns where a row begins in its page. */
  int offset(int row) {
    return rowInPage(row) * width;
  }

  void forEachRun(int first, int count, Run run) {
    int done = 0;
    while (done < count) {
      int row = first + done;
      int rows = (int) Math.min(count - done, (1L << shift) - rowInPage(row));
      run.accept(page(row), offset(row), done * width, rows * width);
      done += rows;
    }
  }
}
