/**
 * Reads and writes text, tables and JSON, and holds the standard streams. Knows no games. Readers
 * accept files as people and spreadsheets save them; writers leave a whole file or none.
 */
package dev.manyplay.cli.io;
