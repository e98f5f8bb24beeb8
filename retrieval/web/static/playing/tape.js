// Plays an indexed video on its own clock: straight from the file, or else from stretches converted on demand.

import { get, request, url } from "../api.js";

// A stretch plays only once all of it is converted, so the first is short. Each next one is converted
// meanwhile, and is longer, since every join is a small gap in the sound.
const FIRST_SECONDS = 4;
const GROWTH = 1.5;
const LONGEST_SECONDS = 30;
// Less than this at the end of a video is not worth a stretch, and may hold no frame.
const CRUMB_SECONDS = 0.2;

export class Tape {
  #stretch = { start: 0, end: 0 };
  #next;
  #direct;
  // The time that is being sought, until the element shows it.
  #wanted = null;
  #seeks = 0;

  /** `last` is the time at which playing will stop, and `failed` is told if it can't go on. */
  constructor(element, video, last, failed) {
    Object.assign(this, { element, id: video.video_id, last, failed, playing: false });
    element.addEventListener("ended", () => {
      if (!this.#direct && this.#stretch.end < last) this.seek(this.#stretch.end);
      else this.pause();
    });
    element.addEventListener("error", () => {
      if (!this.#direct) return failed(new Error("This browser can't play H.264 video."));
      this.#direct = false;
      this.seek(this.time);
    });
    element.addEventListener("seeked", () => this.#direct && (this.#wanted = null));
  }

  get time() {
    return this.#wanted ?? this.#stretch.start + this.element.currentTime;
  }

  get waiting() {
    return this.#wanted !== null || this.element.readyState < HTMLMediaElement.HAVE_CURRENT_DATA;
  }

  async seek(time) {
    const turn = ++this.#seeks;
    const superseded = () => turn !== this.#seeks;
    this.#wanted = time;
    try {
      this.#direct ??= (await get(`videos/${this.id}/source`)).direct;
      if (superseded()) return;
      if (this.#direct) {
        if (!this.element.src) this.element.src = url(`videos/${this.id}/file`);
      } else if (time < this.#stretch.start || time >= this.#stretch.end) {
        this.element.pause();
        const start = Math.max(0, Math.min(time, this.last - CRUMB_SECONDS));
        const stretch = this.#next?.start === start ? this.#next : this.#convert(start, FIRST_SECONDS);
        const blob = await stretch.blob;
        if (superseded()) return;
        this.#load(stretch, blob);
      }
      // Before the file has opened, this sets where it will start.
      this.element.currentTime = time - this.#stretch.start;
      if (!this.#direct) this.#wanted = null;
      if (this.playing) this.play();
    } catch (error) {
      if (!superseded()) this.failed(error);
    }
  }

  play() {
    this.playing = true;
    if (!this.element.src || (this.#wanted !== null && !this.#direct)) return;
    // A browser may refuse to play before the first click.
    this.element.play().catch((error) => error.name === "NotAllowedError" && this.pause());
  }

  pause() {
    this.playing = false;
    this.element.pause();
  }

  /** Lets go of the file and of its connection. */
  eject() {
    this.#seeks++;
    URL.revokeObjectURL(this.element.src);
    this.element.removeAttribute("src");
    this.element.load();
  }

  #convert(start, seconds) {
    const end = start + seconds < this.last - CRUMB_SECONDS ? start + seconds : this.last;
    const blob = request(url(`videos/${this.id}/stretch`, { start, end })).then((response) =>
      response.blob(),
    );
    // A failure matters only if the stretch comes to be played.
    blob.catch(() => {});
    return { start, end, blob };
  }

  #load(stretch, blob) {
    URL.revokeObjectURL(this.element.src);
    this.element.src = URL.createObjectURL(blob);
    this.#stretch = stretch;
    const seconds = Math.min((stretch.end - stretch.start) * GROWTH, LONGEST_SECONDS);
    this.#next = stretch.end < this.last ? this.#convert(stretch.end, seconds) : null;
  }
}
