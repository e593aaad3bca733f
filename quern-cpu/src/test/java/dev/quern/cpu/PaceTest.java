package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class PaceTest {
    @Test
    void aHiccupIsForgivenAndALongLaunchIsNot() {
        var pace = new Pace();
        pace.record(300);
        assertFalse(pace.isQuick());
        for (int i = 0; i < 100; i++) pace.record(300);
        pace.record(30_000);
        assertTrue(pace.isQuick());
        pace.record(1_000_000);
        pace.record(300);
        assertFalse(pace.isQuick());
    }
}
