package dev.quern.spark;

import org.apache.spark.sql.SparkSession;

/** Spark on the loopback interface alone, with no web interface. */
final class Sessions {
    static final String HOST = "127.0.0.1";

    private Sessions() {}

    static SparkSession.Builder on(String master) {
        return SparkSession.builder()
                .master(master)
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", HOST)
                .config("spark.driver.bindAddress", HOST)
                .config("spark.sql.shuffle.partitions", 2);
    }
}
