package dev.manyplay.cli.io;

import java.io.InputStream;
import java.io.PrintWriter;

/**
 * The standard streams of one command. Results go to {@code out}, and all else to {@code err}.
 *
 * @param terminal whether a person is watching {@code err}, so that progress may be drawn there
 */
public record Console(InputStream in, PrintWriter out, PrintWriter err, boolean terminal) {
  /** Tells the user something that is no part of the result. */
  public void note(String text) {
    err.println("note: " + text);
    err.flush();
  }
}
