/**
 * One class for each command, and the output that several of them share. A command is registered in
 * {@link dev.manyplay.cli.commands.CommandCatalog}.
 */
package dev.manyplay.cli.commands;
