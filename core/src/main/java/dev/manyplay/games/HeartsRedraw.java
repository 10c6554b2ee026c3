package dev.manyplay.games;

import dev.manyplay.Playout;

/**
 * Deals the cards of three players, a, b and c, again. Dealing card by card to whoever may take it
 * would favour some deals and run into dead ends. So this first chooses how each set of cards that
 * only two of them may hold is split, by the number of deals with that split.
 */
final class HeartsRedraw {
  private static final int CARDS = 52;
  private static final float[][] CHOOSE = pascalsTriangle();

  private HeartsRedraw() {}

  static void redraw(long[] hands, long[] lacks, int observer, Playout playout) {
    int a = (observer + 1) & 3;
    int b = (observer + 2) & 3;
    int c = (observer + 3) & 3;
    long unseen = hands[a] | hands[b] | hands[c];
    long onlyA = unseen & lacks[b] & lacks[c];
    long onlyB = unseen & lacks[a] & lacks[c];
    long aOrB = unseen & ~lacks[a] & ~lacks[b] & lacks[c];
    long aOrC = unseen & ~lacks[a] & lacks[b] & ~lacks[c];
    long bOrC = unseen & lacks[a] & ~lacks[b] & ~lacks[c];
    long anyone = unseen & ~(lacks[a] | lacks[b] | lacks[c]);
    int roomA = Long.bitCount(hands[a]) - Long.bitCount(onlyA);
    int roomB = Long.bitCount(hands[b]) - Long.bitCount(onlyB) - Long.bitCount(aOrB);

    int aFromB = 0;
    int aFromC = 0;
    int bFromC = 0;
    float total = 0;
    for (int ab = 0; ab <= Long.bitCount(aOrB); ab++) {
      for (int ac = 0; ac <= Long.bitCount(aOrC); ac++) {
        for (int bc = 0; bc <= Long.bitCount(bOrC); bc++) {
          float deals =
              CHOOSE[Long.bitCount(aOrB)][ab]
                  * CHOOSE[Long.bitCount(aOrC)][ac]
                  * CHOOSE[Long.bitCount(bOrC)][bc]
                  * shares(Long.bitCount(anyone), roomA - ab - ac, roomB + ab - bc);
          total += deals;
          if (deals > 0 && playout.nextFloat() * total < deals) {
            aFromB = ab;
            aFromC = ac;
            bFromC = bc;
          }
        }
      }
    }
    long handA = onlyA | draw(aOrB, aFromB, playout) | draw(aOrC, aFromC, playout);
    handA |= draw(anyone, roomA - aFromB - aFromC, playout);
    long handB = onlyB | (aOrB & ~handA) | draw(bOrC, bFromC, playout);
    handB |= draw(anyone & ~handA, roomB + aFromB - bFromC, playout);
    hands[a] = handA;
    hands[b] = handB;
    hands[c] = unseen & ~handA & ~handB;
  }

  /** Counts the ways to give some of the cards to a, some to b and the rest to c. */
  private static float shares(int cards, int toA, int toB) {
    boolean possible = toA >= 0 && toB >= 0 && toA + toB <= cards;
    return possible ? CHOOSE[cards][toA] * CHOOSE[cards - toA][toB] : 0;
  }

  private static long draw(long cards, int count, Playout playout) {
    long drawn = 0;
    for (int i = 0; i < count; i++) {
      drawn |= 1L << Bits.pick(cards & ~drawn, playout);
    }
    return drawn;
  }

  private static float[][] pascalsTriangle() {
    float[][] choose = new float[CARDS + 1][CARDS + 1];
    for (int n = 0; n <= CARDS; n++) {
      long ways = 1;
      for (int k = 0; k <= n; k++) {
        choose[n][k] = (float) ways;
        ways = ways * (n - k) / (k + 1);
      }
    }
    return choose;
  }
}
