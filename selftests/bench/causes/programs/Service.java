// SPDX-License-Identifier: GPL-2.0-only
import java.io.FileOutputStream;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.ReentrantLock;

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

	static void repeat(ThreadPoolExecutor pool, int threads, Step step) {
		for (int i = 0; i < threads; i++)
			pool.submit(() -> {
				for (;;)
					step.run();
			});
	}

	static synchronized void computeAlone() {
		for (int i = 0; i < 20; i++)
			compute();
	}

	static void log(FileOutputStream log, boolean sync) throws Exception {
		compute();
		log.write('.');
		if (sync)
			log.getFD().sync();
	}

	public static void main(String[] arguments) throws Exception {
		var pool = (ThreadPoolExecutor)Executors.newFixedThreadPool(16);
		var log = new FileOutputStream("/disk/log");
		var lock = new ReentrantLock(true);

		pool.prestartAllCoreThreads();
		switch (arguments[0]) {
		case "buffer" -> repeat(pool, 1, () -> log(log, false));
		case "sync" -> repeat(pool, 1, () -> log(log, true));
		case "synchronized" -> repeat(pool, 6, Service::computeAlone);
		case "lock" -> repeat(pool, 6, () -> {
			lock.lock();
			log(log, true);
			lock.unlock();
		});
		default -> throw new IllegalArgumentException(arguments[0]);
		}
		Thread.sleep(1000);
		System.out.println("ready");
	}
}
