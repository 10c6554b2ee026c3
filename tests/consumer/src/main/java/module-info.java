/** A game that uses Manyplay, which reads the game's fields and class files. */
module example.nim {
  requires dev.manyplay;

  opens example.nim to
      dev.manyplay;
}
