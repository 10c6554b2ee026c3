/** The bundled games, written against the public API alone. */
package dev.manyplay.games;
