package dev.quern.driver;

import dev.quern.driver.abi.Pointers;
import dev.quern.runtime.spi.NativeCall;

import java.lang.invoke.MethodHandles;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;

/** Sets up, on another core, the slow parts of the JDK that a program's first kernel will need. */
final class WarmUp extends Thread {
    WarmUp() {
        super("quern-warm-up");
        setDaemon(true);
    }

    @Override
    public void run() {
        try {
            MessageDigest.getInstance("SHA-256");
            // The JDK's classes for native memory refer to each other, so two threads must not
            // initialise them at once. Pointers is where the calling thread starts too.
            MethodHandles.lookup().ensureInitialized(Pointers.class);
            MethodHandles.lookup().ensureInitialized(NativeCall.class);
        } catch (GeneralSecurityException | IllegalAccessException e) {
            throw new IllegalStateException("the JDK has SHA-256, and these classes are public", e);
        } catch (LinkageError _) {
            // The calling thread meets the same failure, and reports it.
        }
    }
}
