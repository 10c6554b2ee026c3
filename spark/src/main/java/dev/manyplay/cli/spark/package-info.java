/** What makes the command line's {@code --spark} work when this module is on its class path. */
@NullMarked
package dev.manyplay.cli.spark;

import org.jspecify.annotations.NullMarked;
