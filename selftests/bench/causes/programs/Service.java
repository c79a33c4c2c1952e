// SPDX-License-Identifier: GPL-2.0-only
import java.io.FileOutputStream;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;

/** A service with a pool of 16 threads, most of them idle. Its argument says what the others do. */
public class Service {
	static volatile long sink;

	interface Step {
		void run() throws Exception;
	}

	static void compute() {
		for (int i = 0; i < 20000; i++)
			sink = sink * 31 + i;
	}

	static void repeat(ThreadPoolExecutor pool, Step step) {
		pool.submit(() -> {
			for (;;)
				step.run();
		});
	}

	public static void main(String[] arguments) throws Exception {
		var pool = (ThreadPoolExecutor)Executors.newFixedThreadPool(16);
		var log = new FileOutputStream("/disk/log");
		boolean sync = arguments[0].equals("sync");

		pool.prestartAllCoreThreads();
		repeat(pool, () -> {
			compute();
			log.write('.');
			if (sync)
				log.getFD().sync();
		});
		Thread.sleep(1000);
		System.out.println("ready");
	}
}
