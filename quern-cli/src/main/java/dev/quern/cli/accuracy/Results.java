package dev.quern.cli.accuracy;

import java.nio.DoubleBuffer;

/** What a builtin returned for each call, and what it stored, if anything. */
record Results(DoubleBuffer first, DoubleBuffer second) {}
