package dev.quern.cpu;

import dev.quern.back.simd.emit.Vectorizer;
import dev.quern.back.simd.plan.LaunchBlock;
import dev.quern.back.simd.plan.WorkerBlock;

import java.lang.foreign.MemorySegment;

/**
 * A launch's groups, dealt out to threads. Each has a share, which keeps its data in its own cache
 * from one launch to the next, and helps with the others' once that is done. Machine code takes the
 * batches, since Java is slow until the JVM has compiled it.
 *
 * @param address that of the first share
 */
record Shares(long address, int count) {
    static final Shares NONE = new Shares(0, 0);

    static final int BATCHES_A_SHARE = 32;

    /** The most work-items between two looks for a request to stop. */
    private static final long LARGEST_BATCH = 1 << 18;

    // A share's words: the first group that is not taken, the end, and the groups of a batch.
    private static final int NEXT = 0;
    private static final int END = 1;
    private static final int BATCH = 2;

    /** Each share has cache lines of its own. */
    private static final int WORDS = 16;

    static final String ENTRY = "quern_enter";

    /**
     * What the device calls. It runs the groups from {@code first} to {@code end}, and then batches
     * of the shares, its own first. It gives 0 when none are left, or the end of a batch after
     * which the worker's block has news or the launch is to stop.
     */
    static final String ENTRY_TEXT =
            "define i64 @"
                    + ENTRY
                    + """
                    (ptr %launch, ptr %worker, i64 %first, i64 %end, ptr %shares, i64 %count, i64 %own) nounwind "stackrealign" {
                    start:
                      %given = icmp ult i64 %first, %end
                      br i1 %given, label %run, label %look
                    look:
                      %passed = phi i64 [ 0, %start ], [ %passed.run, %run ], [ %passed.more, %take ]
                      %more = icmp ult i64 %passed, %count
                      br i1 %more, label %take, label %leave
                    take:
                      %turn = add i64 %own, %passed
                      %index = urem i64 %turn, %count
                      %next.at = getelementptr [$WORDS x i64], ptr %shares, i64 %index, i64 $NEXT
                      %limit.at = getelementptr [$WORDS x i64], ptr %shares, i64 %index, i64 $END
                      %batch.at = getelementptr [$WORDS x i64], ptr %shares, i64 %index, i64 $BATCH
                      %limit = load i64, ptr %limit.at
                      %batch = load i64, ptr %batch.at
                      %taken = atomicrmw add ptr %next.at, i64 %batch monotonic
                      %past = add i64 %taken, %batch
                      %whole = icmp ult i64 %past, %limit
                      %cut = select i1 %whole, i64 %past, i64 %limit
                      %passed.more = add i64 %passed, 1
                      %any = icmp ult i64 %taken, %limit
                      br i1 %any, label %run, label %look
                    run:
                      %from = phi i64 [ %first, %start ], [ %taken, %take ]
                      %to = phi i64 [ %end, %start ], [ %cut, %take ]
                      %passed.run = phi i64 [ 0, %start ], [ %passed, %take ]
                      notail call void @$RUN(ptr %launch, ptr %worker, i64 %from, i64 %to) noinline
                      %fault.at = getelementptr i8, ptr %worker, i64 $FAULT
                      %recoveries.at = getelementptr i8, ptr %worker, i64 $RECOVERIES
                      %stop.at = getelementptr i8, ptr %launch, i64 $STOP
                      %fault = load i64, ptr %fault.at
                      %recoveries = load i64, ptr %recoveries.at
                      %stop = load volatile i64, ptr %stop.at
                      %news = or i64 %fault, %recoveries
                      %reasons = or i64 %news, %stop
                      %calm = icmp eq i64 %reasons, 0
                      br i1 %calm, label %look, label %leave
                    leave:
                      %reached = phi i64 [ 0, %look ], [ %to, %run ]
                      ret i64 %reached
                    }
                    """
                            .replace("$WORDS", Integer.toString(WORDS))
                            .replace("$NEXT", Integer.toString(NEXT))
                            .replace("$END", Integer.toString(END))
                            .replace("$BATCH", Integer.toString(BATCH))
                            .replace("$RUN", Vectorizer.ENTRY)
                            .replace("$FAULT", Long.toString(WorkerBlock.FAULT))
                            .replace("$RECOVERIES", Long.toString(WorkerBlock.RECOVERIES))
                            .replace("$STOP", Long.toString(LaunchBlock.STOP));

    /** Deals the groups from {@code first} to {@code end}, of so many work-items each. */
    static Shares deal(long first, long end, long groupItems, int threads, Scratch scratch) {
        int count = (int) Math.min(end - first, threads);
        long size = Math.ceilDiv(end - first, count);
        long batch = Math.max(1, Math.min(size / BATCHES_A_SHARE, LARGEST_BATCH / groupItems));
        var words = new long[count * WORDS];
        for (int i = 0; i < count; i++) {
            words[i * WORDS + NEXT] = first + i * size;
            words[i * WORDS + END] = Math.min(end, first + (i + 1) * size);
            words[i * WORDS + BATCH] = batch;
        }
        MemorySegment memory = scratch.reserve(8L * words.length, Shares.class);
        MemorySegment.copy(MemorySegment.ofArray(words), 0, memory, 0, 8L * words.length);
        return new Shares(memory.address(), count);
    }
}
