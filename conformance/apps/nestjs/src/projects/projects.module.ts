import { Module } from '@nestjs/common';
import { GalleryController } from './gallery.controller';
import { ProjectsController, TasksController } from './projects.controller';
import { ProjectsService } from './projects.service';

@Module({
  controllers: [ProjectsController, TasksController, GalleryController],
  providers: [ProjectsService],
})
export class ProjectsModule {}
