package dev.quern.driver;

/**
 * Keeps the heap of the driver's own JVM near what is in use. The serial collector would rather
 * grow to its limit than collect the old generation, where every compilation leaves its garbage.
 */
final class HeapKeeper extends Thread {
    /** Less garbage than this is not worth a full collection. */
    private static final long SLACK = 32 << 20;

    private static final long PERIOD_MILLIS = 500;

    HeapKeeper() {
        super("quern-heap");
        setDaemon(true);
    }

    @Override
    public void run() {
        long live = 0;
        long before = 0;
        boolean owesMemory = false;
        while (pause()) {
            long now = used();
            // A collection at each doubling keeps the cost in proportion. One more, when the work
            // has stopped, gives the memory back.
            boolean hasDoubled = now > 2 * (live + SLACK);
            if (hasDoubled || (now == before && (owesMemory || now > live + SLACK))) {
                System.gc();
                live = used();
                owesMemory = hasDoubled;
            }
            before = used();
        }
    }

    private static boolean pause() {
        try {
            Thread.sleep(PERIOD_MILLIS);
            return true;
        } catch (InterruptedException _) {
            return false;
        }
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
