/** A host's headless stream, read while the host is still writing it. */
import { objectIn } from '../../base/json.js';
import type { HostStream } from '../../capture/agents/host/stream.js';
import type { Dialect } from '../../capture/recognise/dialect.js';
import { Recogniser } from '../../capture/recognise/recogniser.js';
import type { RecordReader } from './formats/format.js';
import { formatOf } from './read.js';
import type { ImportSettings } from './settings.js';
import { Transcript } from './transcript.js';

export function hostStream(host: string, server: string, dialect: Dialect, settings: ImportSettings): HostStream {
  const transcript = new Transcript(host, new Recogniser([dialect], server), settings);
  let reader: RecordReader | undefined;
  return {
    add(record) {
      const format = reader ? undefined : formatOf(objectIn(record));
      if (format) reader = new format.Reader(transcript);
      reader?.read(objectIn(record));
    },
    state: transcript,
    finish() {
      reader?.end?.();
      return { agent: transcript.finish(), calls: transcript.calls.kept.calls };
    },
  };
}
