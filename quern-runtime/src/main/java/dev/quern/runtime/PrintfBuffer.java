package dev.quern.runtime;

import dev.quern.ir.Global;
import dev.quern.runtime.spi.Storage;
import dev.quern.transform.lower.printf.PrintfTable;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.ReentrantLock;

/** Where a program's printf calls leave their records. Launches that print take turns with it. */
final class PrintfBuffer {
    private final Device device;
    private final PrintfTable table;
    private final Storage storage;
    private final ReentrantLock turn = new ReentrantLock();

    PrintfBuffer(Device device, PrintfTable table, Storage storage) {
        this.device = device;
        this.table = table;
        this.storage = storage;
    }

    Global variable() {
        return table.buffer();
    }

    /** Runs a launch, and prints what it has to say even if it fails. */
    void around(Runnable launch) throws InterruptedException {
        turn.lockInterruptibly();
        try {
            launch.run();
        } finally {
            try {
                drain();
            } finally {
                turn.unlock();
            }
        }
    }

    private void drain() {
        var count = new int[1];
        storage.read(0, MemorySegment.ofArray(count));
        long reserved = Integer.toUnsignedLong(count[0]) * Integer.BYTES;
        if (reserved == 0) return;
        var records = new byte[(int) Math.min(reserved, storage.size() - Integer.BYTES)];
        storage.read(Integer.BYTES, MemorySegment.ofArray(records));
        storage.fill(0, (long) Integer.BYTES + records.length, MemorySegment.ofArray(new int[1]));
        String text = table.render(records);
        if (reserved > records.length) {
            text +=
                    "%s[printf output is cut short: it needs %s bytes, and the buffer has %s]\n"
                            .formatted(text.endsWith("\n") ? "" : "\n", reserved, storage.size());
        }
        device.print(text);
    }
}
