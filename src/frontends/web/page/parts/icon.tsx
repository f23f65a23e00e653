const PATHS = {
  agents: 'M2.5 2.5h4.5v4.5h-4.5zM9 2.5h4.5v4.5h-4.5zM2.5 9h4.5v4.5h-4.5zM9 9h4.5v4.5h-4.5z',
  jobs: 'M8 2a6 6 0 1 0 0 12a6 6 0 0 0 0-12M6.7 5.7v4.6l3.6-2.3z',
  usage: 'M3 13.5v-5M8 13.5v-11M13 13.5v-8',
  journal: 'M2.5 8a5.5 5.5 0 1 0 1.8-4.1L2.5 5.5M2.5 2.5v3h3M8 5v3l2 1.5',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.3 10.3l3.2 3.2',
  plus: 'M8 3v10M3 8h10',
  right: 'M2 3h12v10h-12zM8 3v10',
  down: 'M2 3h12v10h-12zM2 8h12',
  zoom: 'M9.5 2.5h4v4M6.5 13.5h-4v-4M13.5 2.5l-4 4M2.5 13.5l4-4',
  close: 'M4 4l8 8M12 4l-8 8',
  menu: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  history: 'M8 13v-8M4.5 8.5l3.5-3.5l3.5 3.5M3 2.5h10',
  theme: 'M8 2a6 6 0 1 0 0 12a6 6 0 0 0 0-12v12M8 5l4.5-1M8 8h6M8 11l4.5 1',
  bell: 'M3 11.5h10l-1.2-2v-3a3.8 3.8 0 0 0-7.6 0v3zM6.5 13.7h3',
  keys: 'M1.5 4h13v8h-13zM4.5 6.7h.1M8 6.7h.1M11.5 6.7h.1M5.5 9.5h5',
};
export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);

export const IconButton = ({ name, label, act }: { name: IconName; label: string; act(): void }) => (
  <button type="button" class="icon-button" title={label} aria-label={label} onClick={act}>
    <Icon name={name} />
  </button>
);
