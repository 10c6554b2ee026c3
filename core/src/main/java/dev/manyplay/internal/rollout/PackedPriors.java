package dev.manyplay.internal.rollout;

/**
 * A batch's priors as float bits, with a row for every seat of the game.
 *
 * @param stride words from one position's table to the next; 0 where all have the same
 */
@SuppressWarnings("ArrayRecordComponent")
record PackedPriors(int[] words, int stride, int perPlayer) {
  static final PackedPriors NONE = new PackedPriors(new int[0], 0, 0);

  static PackedPriors of(BatchConfig request, int maxPlayers) {
    float[][][] tables = request.priors;
    if (tables.length == 0) {
      return NONE;
    }
    for (int position = 0; position < request.positions.length; position++) {
      int table = tables.length == 1 ? 0 : position;
      int rows = tables[table] == null ? 0 : tables[table].length;
      int seats = Snapshot.position(request, position).players();
      if (rows < Math.max(1, seats) || rows > maxPlayers) {
        throw new IllegalArgumentException(
            "position " + position + " has " + seats + " players, but priors for " + rows);
      }
    }
    int perPlayer = tables[0][0] == null ? 0 : tables[0][0].length;
    Snapshot.checkSize(tables.length, (long) maxPlayers * perPlayer);
    int[] words = new int[tables.length * maxPlayers * perPlayer];
    for (int table = 0; table < tables.length; table++) {
      for (int player = 0; player < tables[table].length; player++) {
        float[] row = tables[table][player];
        if (row == null || row.length != perPlayer) {
          throw new IllegalArgumentException(
              place(tables, table, player)
                  + " has "
                  + (row == null ? "no" : row.length)
                  + " priors, but the first player has "
                  + perPlayer);
        }
        for (int i = 0; i < perPlayer; i++) {
          if (!Float.isFinite(row[i])) {
            throw new IllegalArgumentException(
                "prior " + i + " of " + place(tables, table, player) + " is " + row[i]);
          }
          words[(table * maxPlayers + player) * perPlayer + i] = Float.floatToIntBits(row[i]);
        }
      }
    }
    return new PackedPriors(words, tables.length == 1 ? 0 : maxPlayers * perPlayer, perPlayer);
  }

  /** Returns the words that a launch of this many positions needs. */
  int length(int positions) {
    return stride == 0 ? words.length : positions * stride;
  }

  /** Returns the priors of consecutive positions, as a batch takes them. */
  float[][][] tables(int first, int positions, int maxPlayers) {
    int count = words.length == 0 ? 0 : stride == 0 ? 1 : positions;
    float[][][] tables = new float[count][maxPlayers][perPlayer];
    int at = first * stride;
    for (float[][] table : tables) {
      for (float[] row : table) {
        for (int i = 0; i < perPlayer; i++) {
          row[i] = Float.intBitsToFloat(words[at++]);
        }
      }
    }
    return tables;
  }

  private static String place(float[][][] tables, int table, int player) {
    return "player " + player + (tables.length == 1 ? "" : " in position " + table);
  }
}
