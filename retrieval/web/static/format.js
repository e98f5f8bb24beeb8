// Numbers and records as words.

export const ROLES = { speaking: "Speaking", silent: "Silent", offscreen: "Off screen" };

export function clock(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

export function duration(seconds) {
  const whole = seconds && Math.max(1, Math.round(seconds));
  const [large, small, unit, part] = whole < 3600 ? [60, 1, "min", "s"] : [3600, 60, "h", "min"];
  const [count, rest] = [Math.floor(whole / large), Math.floor((whole % large) / small)];
  return [count && `${count.toLocaleString()}\u00a0${unit}`, (rest || !count) && `${rest}\u00a0${part}`]
    .filter(Boolean)
    .join(" ");
}

export const counted = (number, one, many = `${one}s`) =>
  `${number.toLocaleString()}\u00a0${number === 1 ? one : many}`;
export const sure = (score) => `${Math.round(score * 100)}% sure`;
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
export const nameOf = (person) => person.name ?? (person.person ? `Unnamed ${person.person}` : "Nobody");
export const fileName = (video) => video.video.split(/[\\/]/).pop();
export const broadcast = (video) => dotted(video.date, video.channel, video.programme);

export const hitKey = (hit) => `${hit.video_id}-${hit.number}`;

/** When the words that were searched for come, or else the hit starts. */
export function foundAt(hit) {
  const [quote = hit] = hit.quotes;
  return hit.shows ? Math.max(quote.start, hit.start) : quote.start;
}

export const listed = (words) => new Intl.ListFormat("en-GB").format(words);

export const presence = (person) =>
  person.screen_seconds
    ? `${duration(person.screen_seconds)} on screen`
    : `${duration(person.speaking_seconds)} heard`;
