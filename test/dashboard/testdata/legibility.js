// Lists what would make a page hard to use: sideways scrolling, a field with no name, and text with
// less contrast than the 4.5:1 of WCAG AA.
(() => {
  const faults = new Set();
  if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
  for (const field of document.querySelectorAll("input:not([type=hidden]), select, textarea")) {
    if (!field.ariaLabel && ![...field.labels].some((label) => label.innerText.trim())) faults.add(`${field.name} has no label`);
  }

  // A canvas reads any notation of a colour, and blends those that are translucent.
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255)
      .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const backgrounds = (element) => (element ? [...backgrounds(element.parentElement), getComputedStyle(element).backgroundColor] : []);
  for (const element of document.body.querySelectorAll("*")) {
    const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (!hasText || !element.checkVisibility()) continue;
    const ratio = luminance(backgrounds(element)) / luminance([getComputedStyle(element).color]);
    if (Math.max(ratio, 1 / ratio) < 4.5) faults.add(`${element.localName}.${element.className} has too little contrast`);
  }
  return [...faults];
})()
