package dev.quern.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;

class LargeStackTest {
    private static int depth(int remaining) {
        return remaining == 0 ? 0 : 1 + depth(remaining - 1);
    }

    @Test
    void holdsAMillionFrames() throws InterruptedException {
        var task = new FutureTask<>(() -> depth(1_000_000));
        assertTrue(LargeStack.threads("deep").start(task).isDaemon());
        assertEquals(1_000_000, LargeStack.await(task));
    }

    @Test
    void failuresArriveUnwrapped() {
        for (Throwable failure : new Throwable[] {new ArithmeticException(), new LinkageError()}) {
            var work = CompletableFuture.failedFuture(failure);
            assertSame(failure, assertThrows(Throwable.class, () -> LargeStack.await(work)));
        }
    }

    @Test
    void anInterruptCancelsTheWorkAndIsKept() {
        var work = new CompletableFuture<String>();
        Thread.currentThread().interrupt();
        LargeStack.join(work, () -> work.complete("cancelled"));
        assertTrue(Thread.interrupted());
        assertEquals("cancelled", work.resultNow());
    }
}
