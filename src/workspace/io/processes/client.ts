// This thread's end of the line to the supervisor thread, which it starts on first use.
import { accessSync } from 'node:fs';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { HttpResponse } from '../host';
import { installed } from '../installation';
import type { Channel, Done, Message, Reply, Request, Task } from './protocol';

/** How long the supervisor may be silent, on top of the programs' own time limits. */
const ANSWER_LIMIT_MS = 30_000;

export const UNAVAILABLE: HttpResponse = { status: 503, body: '{}' };

export class SupervisorClient {
  /** What answers each loopback server's requests, by the id of the task that opened it. */
  readonly servers = new Map<number, (request: Request) => HttpResponse>();
  #channel: Channel | undefined;
  #lastId = 0;
  /** The tasks whose end somebody will ask for. */
  readonly #open = new Map<number, Done | undefined>();

  /** Returns the task's id. */
  begin(task: Task): number {
    const id = ++this.#lastId;
    this.#open.set(id, undefined);
    this.tell({ ...task, id });
    return id;
  }

  /** Blocks until the task is done, and answers the requests of all programs meanwhile. */
  await(id: number, timeoutMs = 0): Done {
    const { port, answered } = this.#opened();
    for (;;) {
      const replies = Atomics.load(answered, 0);
      const received: { message: Reply } | undefined = receiveMessageOnPort(port);
      const done = received ? undefined : this.#open.get(id);
      if (done) return (this.#open.delete(id), done);
      if (received) this.#take(received.message);
      else if (Atomics.wait(answered, 0, replies, timeoutMs + ANSWER_LIMIT_MS) === 'timed-out') {
        this.#channel = undefined;
        throw new Error('The thread that starts programs does not answer.');
      }
    }
  }

  /** Stops a program that has not ended, or a server. */
  end(id: number): void {
    const isRunning = this.#open.has(id) && !this.#open.get(id);
    if (this.servers.delete(id) || isRunning) this.tell({ type: 'end', id });
    // Windows deletes no folder in which a program is still at work.
    if (isRunning) this.await(id);
    this.#open.delete(id);
  }

  tell(message: Message): void {
    this.#opened().port.postMessage(message);
  }

  #take(reply: Reply): void {
    if (reply.type === 'get')
      this.tell({ type: 'served', id: reply.id, response: this.servers.get(reply.server)?.(reply) ?? UNAVAILABLE });
    else if (this.#open.has(reply.id)) this.#open.set(reply.id, reply);
  }

  #opened(): Channel {
    if (this.#channel) return this.#channel;
    // A thread that fails to start cannot say so to one that is blocked.
    accessSync(installed('supervisor.js'));
    const { port1, port2 } = new MessageChannel();
    const answered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const thread = new Worker(installed('supervisor.js'), { execArgv: [] });
    thread.postMessage({ port: port2, answered } satisfies Channel, [port2]);
    thread.on('error', () => (this.#channel = undefined));
    thread.unref();
    return (this.#channel = { port: port1, answered });
  }
}
