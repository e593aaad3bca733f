package dev.quern.cpu.profile;

/** A line of a file, counted from 1. */
public record SourceLine(String file, int line) {}
